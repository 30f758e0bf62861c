import { type ReactNode, useSyncExternalStore } from "react";

const never = () => () => {};

/** False on the server, and until the script has taken the page over. */
export function useHydrated(): boolean {
  return useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
}

/** For what needs the browser, on a page that the server draws. */
export function InBrowser({ children }: { children: ReactNode }) {
  return useHydrated() && children;
}
