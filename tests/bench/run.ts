import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { build } from "@/tests/support/built";
import { PASSES } from "./support/measure";
import { cleanUp } from "./support/programs";
import { SEED } from "./support/random";

const known = readdirSync(join(import.meta.dirname, "workloads")).map((file) => file.replace(/\.ts$/, ""));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = chosen.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`There is no workload ${unknown.join(", ")}. There are: ${known.join(", ")}.`);
  process.exit(2);
}

await build("runtime");
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, seed ${SEED}`);
console.log(`Each figure is the median of ${PASSES} alternating passes, with the lowest and the highest.`);
for (const name of chosen) {
  const { default: run } = await import(`./workloads/${name}.ts`);
  await run().finally(cleanUp);
}
