"use client";

import { CircleAlert, CircleCheck, Info, X } from "lucide-react";
import { useSyncExternalStore } from "react";
import { Button } from "./button";
import { errorMessage } from "./callout";

const icons = {
  success: <CircleCheck className="size-4 shrink-0 text-low" />,
  error: <CircleAlert className="size-4 shrink-0 text-deny" />,
  info: <Info className="size-4 shrink-0 text-accent" />,
};

type Action = { label: string; onClick: () => void };
type Toast = { id: number; kind: keyof typeof icons; message: string; action?: Action };

const MOST_SHOWN = 3;
const none: Toast[] = [];
const listeners = new Set<() => void>();
let toasts = none;
let lastId = 0;

function update(next: Toast[]) {
  toasts = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function dismiss(id: number) {
  update(toasts.filter((shown) => shown.id !== id));
}

function show(kind: Toast["kind"]) {
  return (message: string, action?: Action) => {
    const id = ++lastId;
    update([...toasts, { id, kind, message, action }].slice(-MOST_SHOWN));
    setTimeout(() => dismiss(id), kind === "error" || action ? 10_000 : 4_000);
  };
}

export const toast = {
  success: show("success"),
  error: show("error"),
  info: show("info"),
  /** Shows what was thrown. */
  failure: (error: unknown) => show("error")(errorMessage(error)),
};

/** At the top on a phone, where it can't come between a thumb and the buttons at the bottom. */
export function Toaster() {
  const shown = useSyncExternalStore(
    subscribe,
    () => toasts,
    () => none,
  );
  return (
    <div
      aria-live="polite"
      className="pointer-events-none fixed z-60 flex flex-col gap-2 max-md:inset-x-3 max-md:top-2 md:right-5 md:bottom-5 md:w-90"
    >
      {shown.map(({ id, kind, message, action }) => (
        <div
          key={id}
          className="pointer-events-auto flex animate-rise items-center gap-2.5 rounded-lg border bg-raised pr-1.5 pl-3.5 shadow-overlay"
        >
          {icons[kind]}
          <p className="wrap-anywhere min-w-0 flex-1 py-3">{message}</p>
          {action && (
            <Button
              size="sm"
              onClick={() => {
                dismiss(id);
                action.onClick();
              }}
            >
              {action.label}
            </Button>
          )}
          <Button variant="ghost" size="icon" aria-label="Dismiss" onClick={() => dismiss(id)}>
            <X />
          </Button>
        </div>
      ))}
    </div>
  );
}
