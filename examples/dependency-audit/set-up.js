// Prints policy.yaml with the one host that `npm audit` needs: that of the registry which npm is set to use.
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";

const registry = execSync("npm config get registry", { encoding: "utf8" }).trim();
if (!/^https?:\/\//.test(registry) || !URL.canParse(registry)) {
  console.error("`npm config get registry` does not give an http or https address.");
  process.exit(1);
}
const policy = readFileSync(new URL("policy.yaml", import.meta.url), "utf8");
process.stdout.write(policy.replace("low: []", () => `low: [${JSON.stringify(new URL(registry).host)}]`));
