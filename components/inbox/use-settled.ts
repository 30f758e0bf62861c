import { useEffect, useState } from "react";

const SETTLE_MS = 500;

/** False for a moment after `shown` changes, so that a tap meant for one request can't land on the one that took its place. */
export function useSettled(shown: string): boolean {
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(shown), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return settled === shown;
}
