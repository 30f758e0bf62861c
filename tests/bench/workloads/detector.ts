import { heading, report } from "@/tests/bench/support/report";
import { evaluate } from "@/tests/server/monitoring/evaluation";

/** The detector was tuned on seeds below 60,000. */
const UNSEEN = 900_000;

export default async function run() {
  for (const [rates, agentsOfEachKind] of [
    [[30, 600], 50],
    [[5, 30], 10],
  ]) {
    const results = evaluate({ seed: UNSEEN + rates[0] * 10_000, agentsOfEachKind, days: 35, rates });
    const total = (count) => results.reduce((sum, result) => sum + count(result), 0);
    const weeks = total((result) => result.weeks);
    heading(`The detector, on ${weeks} weeks of made-up agents that work at ${rates.join(" to ")} calls a minute`);
    report("false trips in 100 agent-weeks", (100 * total(({ falseTrips }) => falseTrips)) / weeks, "", { atMost: 1 });
    const incidents = Object.keys(results[0].contained);
    const injected = total((result) => result.injected) * incidents.length;
    const contained = total((result) => incidents.reduce((sum, name) => sum + result.contained[name], 0));
    report(`contained within 15 s, of ${injected} incidents`, (100 * contained) / injected, "%", { atLeast: 95 });
    for (const result of results) {
      report(`  ${result.kind}: false trips`, result.falseTrips);
      for (const name of incidents)
        report(`  ${result.kind}: ${name}`, (100 * result.contained[name]) / result.injected, "%");
    }
  }
}
