import type { Topic } from "@/lib/contracts/changes";
import type { Bus } from "./bus";

interface LongPoll<Value> {
  topics: readonly Topic[];
  /** Whether a change to this row matters. All do by default. */
  concerns?: (subject: string) => boolean;
  seconds: number;
  signal: AbortSignal;
  read(): Promise<Value>;
  isFinal(value: Value): boolean;
}

/** Reads again after each change, until the value is final or time is up. An abort gives the last value read. */
export async function longPoll<Value>(bus: Bus, poll: LongPoll<Value>): Promise<Value> {
  const { topics, concerns = () => true, seconds, signal, read, isFinal } = poll;
  let isStale = false;
  let isOver = seconds === 0;
  let wake = () => {};
  const markStale = () => {
    isStale = true;
    wake();
  };
  // Subscribing before the first read leaves no moment in which a change can be missed.
  const unsubscribe = bus.subscribe(topics, (subject) => (subject === undefined || concerns(subject)) && markStale());
  const timer = setTimeout(() => {
    isOver = true;
    markStale();
  }, seconds * 1000);
  signal.addEventListener("abort", markStale);
  try {
    for (;;) {
      isStale = false;
      const value = await read();
      if (isFinal(value) || isOver || signal.aborted) return value;
      if (!isStale) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      if (signal.aborted) return value;
    }
  } finally {
    unsubscribe();
    clearTimeout(timer);
    signal.removeEventListener("abort", markStale);
  }
}
