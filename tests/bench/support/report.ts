import { percentile, ratios } from "./measure";

const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** Prints the median and the range of some figures, and whether the median meets `atLeast` or `atMost`. */
export function report(label, figures, unit = "", { atLeast = undefined, atMost = undefined } = {}) {
  const all = [figures].flat();
  const median = percentile(all, 0.5);
  const range = all.length > 1 ? ` (${digits.format(Math.min(...all))} to ${digits.format(Math.max(...all))})` : "";
  const verdict = (isMet, target) => `target ${target}: ${isMet ? "met" : "MISSED"}`;
  const target =
    (atLeast !== undefined && verdict(median >= atLeast, `≥ ${digits.format(atLeast)}`)) ||
    (atMost !== undefined && verdict(median <= atMost, `≤ ${digits.format(atMost)}`)) ||
    "";
  console.log(`  ${label.padEnd(58)} ${`${digits.format(median)} ${unit}${range}`.padEnd(42)} ${target}`.trimEnd());
}

/** Prints each contender's rate, then ours against the fastest of `peers`, pass by pass. */
export function reportRates(figures, unit, peers, atLeast) {
  for (const [name, rates] of Object.entries(figures)) report(name, rates, unit);
  const [fastest] = peers.toSorted((a, b) => percentile(figures[b], 0.5) - percentile(figures[a], 0.5));
  report(`Gatehouse ÷ ${fastest}`, ratios(figures.Gatehouse, figures[fastest]), "×", { atLeast });
}

export function heading(text) {
  console.log(`\n${text}`);
}
