import { useSyncExternalStore } from "react";

function onResize(notify: () => void) {
  addEventListener("resize", notify);
  return () => removeEventListener("resize", notify);
}

export function useMinWidth(width: string): boolean {
  return useSyncExternalStore(onResize, () => matchMedia(`(min-width: ${width})`).matches);
}
