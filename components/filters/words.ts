import type { FilterHit } from "@/lib/contracts/filters";

const FILTER_WORDS = new Map([
  ["secret", "Secrets"],
  ["private_key", "Private keys"],
  ["email", "Email addresses"],
  ["phone", "Phone numbers"],
  ["cn_id", "Chinese identity numbers"],
  ["card", "Card numbers"],
  ["iban", "IBANs"],
  ["private_ip", "Private addresses"],
  ["injection", "Injected instructions"],
  ["hidden_text", "Hidden text"],
  ["credential", "A tool's own credentials"],
  ["returns", "Results that can't be trimmed"],
  ["output", "Results of the wrong shape"],
  ["size", "Results too large"],
  ["error", "Content that can't be read"],
]);

export const filterWords = (filter: string) => FILTER_WORDS.get(filter) ?? filter;

export const DIRECTION_WORDS = { out: "in what the agent sends", in: "in what tools return" };

const DONE = { redact: "Redacted", block: "Blocked", flag: "Flagged" };

export function hitWords({ action, mode }: FilterHit): string {
  return mode === "enforce" ? DONE[action] : `Would be ${DONE[action].toLowerCase()}`;
}
