import { useRouter } from "next/navigation";
import { useEffect, useEffectEvent } from "react";
import { mayLeave } from "@/components/ui/use-unsaved-guard";
import { pastedRequestId, requestPath } from "./paths";

/** Ctrl-K or Cmd-K toggles the palette, and a request's id pasted outside a field opens its timeline. */
export function useShortcuts(togglePalette: () => void): void {
  const router = useRouter();

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== "k" || !(event.metaKey || event.ctrlKey) || event.defaultPrevented) return;
    event.preventDefault();
    togglePalette();
  });

  const onPaste = useEffectEvent((event: ClipboardEvent) => {
    const inField =
      event.target instanceof Element && event.target.closest("input, textarea, [contenteditable], [role=dialog]");
    if (inField || event.defaultPrevented) return;
    const id = pastedRequestId(event.clipboardData?.getData("text") ?? "");
    if (id && mayLeave()) router.push(requestPath(id));
  });

  useEffect(() => {
    window.addEventListener("keydown", onKey);
    window.addEventListener("paste", onPaste);
    return () => {
      window.removeEventListener("keydown", onKey);
      window.removeEventListener("paste", onPaste);
    };
  }, []);
}
