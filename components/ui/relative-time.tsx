"use client";

import { type PointerEvent, type ReactNode, useSyncExternalStore } from "react";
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

/** Words for a moment, with the whole date on hover. */
export function Time({ time, ...props }: { time: Moment; className?: string; children: ReactNode }) {
  // Only the browser knows its zone, and the server's clock may have given other words.
  const addTitle = ({ currentTarget }: PointerEvent<HTMLElement>) =>
    currentTarget.setAttribute("title", formatDateTime(time));
  return <time dateTime={new Date(time).toISOString()} onPointerEnter={addTitle} suppressHydrationWarning {...props} />;
}

export function RelativeTime({ time, className }: { time: Moment; className?: string }) {
  return (
    <Time time={time} className={className}>
      {useClock((now) => formatRelative(time, now))}
    </Time>
  );
}
