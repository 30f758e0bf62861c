// Run with `npx tsx tests/bench/filters.ts`. The peer is measured when @openai/guardrails is installed beside this file.
import { createRequire } from "node:module";
import { compileFilters, maskForLog } from "@/lib/filters";
import { PERSONAL_FILTERS } from "@/lib/filters/names";
import { fill, ORDINARY, WORST_CASE_UNITS } from "@/tests/filters/texts";

const chain = { redact: [...PERSONAL_FILTERS] };
const filters = compileFilters({ in: chain, out: chain });

function loadPeer() {
  try {
    const { pii, PIIConfig } = createRequire(import.meta.url)("@openai/guardrails");
    const entities = ["EMAIL_ADDRESS", "PHONE_NUMBER", "CREDIT_CARD", "IBAN_CODE", "IP_ADDRESS"];
    const [all, alike] = [PIIConfig.parse({}), PIIConfig.parse({ entities })];
    return { peer: (text) => pii({}, text, all), "peer, 5 kinds": (text) => pii({}, text, alike) };
  } catch (error) {
    console.log(`The peer is not measured: ${error.message.split("\n")[0]}`);
    return {};
  }
}

/** Milliseconds for one run, in the best round. */
async function time(run, times, rounds = 9) {
  let best = Infinity;
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    for (let done = 0; done < times; done++) {
      const result = run();
      if (result instanceof Promise) await result;
    }
    best = Math.min(best, (performance.now() - start) / times);
  }
  return best;
}

const contenders = { out: filters.outbound, in: filters.inbound, ...loadPeer() };
const speeds = {};
for (const [kind, unit] of Object.entries(ORDINARY)) {
  for (const kilobytes of [4, 1000]) {
    const bytes = kilobytes * 1000;
    const text = Buffer.from(fill(unit, (bytes * unit.length) / Buffer.byteLength(unit))).toString();
    const row = {};
    for (const [name, run] of Object.entries(contenders)) {
      row[name] = Math.round(kilobytes / (await time(() => run(text), kilobytes === 4 ? 50 : 1)));
    }
    speeds[`${kind}, ${kilobytes} KB (MB/s)`] = row;
  }
}
console.table(speeds);

const worst = [];
for (const unit of WORST_CASE_UNITS) {
  const [small, large] = [fill(unit, 250_000), fill(unit, 1_000_000)];
  const [quarter, whole] = [
    await time(() => filters.inbound(small), 1, 2),
    await time(() => filters.inbound(large), 1, 2),
  ];
  worst.push({
    unit,
    "ms for 1M characters": Math.round(whole),
    "times a quarter of it": +(whole / quarter).toFixed(1),
  });
}
console.table(worst.sort((a, b) => b["ms for 1M characters"] - a["ms for 1M characters"]).slice(0, 5));

const args = { order: "A1", amount: 40, tenant: "acme" };
console.log(
  `maskForLog, three clean arguments: ${((await time(() => maskForLog(args), 20_000)) * 1000).toFixed(2)} µs`,
);
