import { holdsAt } from "./detectors/detector";
import type { Find } from "./scan";

export const marker = (filter: string) => `[REDACTED:${filter}]`;

const JSON_VALUE_START = /(?<=[^\\]": ?)\d/y;
const JSON_VALUE_END = /\s{0,64}[,}]/y;

/** Replaces finds, which are in order of place. Those that overlap become one marker. */
export function redact(text: string, finds: readonly Find[]) {
  let result = "";
  let done = 0;
  for (const { filter, start, end } of finds) {
    if (start >= done) {
      // A number in JSON text becomes a string, so that the JSON still parses.
      const isNumber = holdsAt(JSON_VALUE_START, text, start) && holdsAt(JSON_VALUE_END, text, end);
      result += text.slice(done, start) + (isNumber ? `"${marker(filter)}"` : marker(filter));
    }
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}
