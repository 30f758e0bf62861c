import { useEffect, useState } from "react";
import { useHydrated } from "@/components/ui/use-hydrated";

const SETTLE_MS = 500;

function msSincePaint(): number {
  const [paint] = performance.getEntriesByName("first-contentful-paint");
  return paint ? performance.now() - paint.startTime : 0;
}

/** False for a moment after `shown` changes, so that a tap meant for one request can't land on the one that took its place. */
export function useSettled(shown: string): boolean {
  const isHydrated = useHydrated();
  const [current, setCurrent] = useState({ shown, isFromServer: !isHydrated, isSettled: false });
  if (current.shown !== shown) setCurrent({ shown, isFromServer: false, isSettled: false });
  useEffect(() => {
    if (current.isSettled) return;
    // What the server drew has stood still while the script loaded.
    const wait = SETTLE_MS - (current.isFromServer ? msSincePaint() : 0);
    const timer = setTimeout(() => setCurrent((now) => (now === current ? { ...now, isSettled: true } : now)), wait);
    return () => clearTimeout(timer);
  }, [current]);
  return current.isSettled;
}
