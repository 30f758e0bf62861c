"use client";

import { useSyncExternalStore } from "react";
import { formatDateTime, formatRelative, type Moment } from "./format";

const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

function everySecond(listener: () => void) {
  listeners.add(listener);
  timer ??= setInterval(() => {
    for (const notify of listeners) notify();
  }, 1000);
  return () => {
    listeners.delete(listener);
    if (listeners.size > 0) return;
    clearInterval(timer);
    timer = undefined;
  };
}

/** Reads the clock each second on one shared timer, and renders again only when the answer changes. */
export function useClock<Answer extends string | number | boolean>(read: (now: number) => Answer): Answer {
  const snapshot = () => read(Math.ceil(Date.now() / 1000) * 1000);
  return useSyncExternalStore(everySecond, snapshot, snapshot);
}

export function RelativeTime({ time, className }: { time: Moment; className?: string }) {
  const text = useClock((now) => formatRelative(time, now));
  return (
    <time
      dateTime={new Date(time).toISOString()}
      title={formatDateTime(time)}
      className={className}
      suppressHydrationWarning
    >
      {text}
    </time>
  );
}
