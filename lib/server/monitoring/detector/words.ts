import type { Signal, Window } from "./counts";
import type { Threshold } from "./thresholds";

export const SIGNAL_WORDS: Record<Signal, string> = {
  calls: "calls",
  sensitive: "calls of sensitive tools",
  denials: "denied calls",
  rejections: "rejected approvals",
  errors: "failed calls",
  filter_hits: "filter hits",
  tokens: "tokens",
};

const SPAN_WORDS: Record<Window, string> = { slice: "10 seconds", minute: "a minute" };

const figure = (value: number) => Math.round(value).toLocaleString("en-US");

/** What was seen, against what is normal. */
export function describeBreach({ signal, limit, source, normal = 0 }: Threshold, window: Window, seen: number): string {
  const against = {
    baseline: `Normal at this time of the week is ${normal > 0 ? `up to ${figure(normal)}` : "none"}.`,
    learning: `The agent is still learning, so the fixed threshold of ${figure(limit)} a minute applies.`,
    policy: `The policy's threshold is ${figure(limit)} a minute.`,
  };
  return `There were ${figure(seen)} ${SIGNAL_WORDS[signal]} within ${SPAN_WORDS[window]}. ${against[source]}`;
}
