import { errorCode } from "@/lib/server/platform/operator-error";
import { withBuildLock } from "./lock";
import { type PartName, parts } from "./parts";
import { digestOf, isCurrent, record } from "./stamps";

/** Builds a part and what it needs, unless nothing that it is made from has changed. */
async function build(name: PartName): Promise<void> {
  const { label, needs = [], inputs, output, make } = parts[name];
  for (const needed of needs) await build(needed);

  const digest = digestOf(inputs);
  if (isCurrent(name, digest, output)) return;
  console.error(`Building ${label}…`);
  record(name, "unfinished");
  await make();
  record(name, digest);
}

const known = Object.keys(parts);
const asked = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = asked.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no part "${unknown}". The parts are: ${known.join(", ")}.`);
  process.exit(2);
}

try {
  await withBuildLock(async () => {
    for (const name of asked) await build(name as PartName);
  });
} catch (error) {
  const remedy = errorCode(error) === "EACCES" ? " Run it as the user who owns this folder." : "";
  console.error(`The build failed: ${(error as Error).message}${remedy}`);
  process.exit(1);
}
