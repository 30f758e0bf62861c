import { PIIConfig, pii } from "@openai/guardrails";
import { compileFilters, maskForLog } from "@/lib/filters";
import { PERSONAL_FILTERS } from "@/lib/filters/names";
import { alternate, rateOf, ratios, timesOf } from "@/tests/bench/support/measure";
import { heading, report } from "@/tests/bench/support/report";
import { fill, ORDINARY, WORST_CASE_UNITS } from "@/tests/filters/texts";

const chain = { redact: [...PERSONAL_FILTERS] };
const filters = compileFilters({ in: chain, out: chain });
const everyKind = PIIConfig.parse({});
const ourKinds = PIIConfig.parse({
  entities: ["EMAIL_ADDRESS", "PHONE_NUMBER", "CREDIT_CARD", "IBAN_CODE", "IP_ADDRESS"],
});

async function cleanText(unit, bytes) {
  const text = Buffer.from(fill(unit, (bytes * unit.length) / Buffer.byteLength(unit))).toString();
  const speedOf = (scan) => () =>
    rateOf(async () => {
      await scan(text);
      return bytes / 1e6;
    }, 0.15);
  const figures = await alternate({
    out: speedOf(filters.outbound),
    in: speedOf(filters.inbound),
    peer: speedOf((text) => pii({}, text, everyKind)),
    narrowed: speedOf((text) => pii({}, text, ourKinds)),
  });
  report("Gatehouse out: secrets and personal data", figures.out, "MB/s", { atLeast: 50 });
  report("Gatehouse in: those, injected and hidden text", figures.in, "MB/s", { atLeast: 50 });
  report("@openai/guardrails: personal data", figures.peer, "MB/s");
  report("@openai/guardrails: five kinds of it", figures.narrowed, "MB/s");
  report("Gatehouse out ÷ @openai/guardrails", ratios(figures.out, figures.peer), "×", { atLeast: 2 });
}

async function worstCases() {
  const bestTime = async (text) => Math.min(...(await timesOf(2, () => filters.inbound(text))));
  const times = [];
  for (const unit of WORST_CASE_UNITS) {
    times.push({ unit, quarter: await bestTime(fill(unit, 250_000)), whole: await bestTime(fill(unit, 1_000_000)) });
  }
  for (const { unit, quarter, whole } of times.sort((a, b) => b.whole - a.whole).slice(0, 3)) {
    report(`A million characters of ${JSON.stringify(unit)}`, whole, "ms");
    report("  against a quarter of them (4 is linear, 16 quadratic)", whole / quarter, "×", { atMost: 8 });
  }
}

export default async function run() {
  for (const [kind, unit] of Object.entries(ORDINARY)) {
    for (const kilobytes of [4, 1000]) {
      heading(`Filters on clean text: ${kind}, ${kilobytes} KB`);
      await cleanText(unit, kilobytes * 1000);
    }
  }
  heading("Filters on the slowest worst-case texts");
  await worstCases();

  heading("Masking for the log");
  const args = { order: "A1", amount: 40, tenant: "acme" };
  const round = () => {
    for (let count = 0; count < 1000; count++) maskForLog(args);
    return 1000;
  };
  const { mask } = await alternate({ mask: async () => 1e6 / (await rateOf(round)) });
  report("Three clean arguments", mask, "µs");
}
