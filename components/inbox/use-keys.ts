import { useEffect, useEffectEvent } from "react";

/** Single keys, which rest while someone types or a dialog is open. A key that is held down acts once. */
export function useKeys(actions: Record<string, (() => void) | false>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key];
    const isBusy =
      event.target instanceof Element &&
      event.target.closest("textarea, input:not([type=radio]), dialog, [role=dialog]");
    if (!action || isBusy || event.repeat || event.metaKey || event.ctrlKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    window.addEventListener("keydown", onKey);
    return () => window.removeEventListener("keydown", onKey);
  }, []);
}
