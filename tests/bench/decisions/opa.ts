import { execFileSync } from "node:child_process";
import { openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadPolicy } from "@open-policy-agent/opa-wasm";
import { freePort, scratchFolder, startPeer } from "@/tests/bench/support/programs";
import { factsOf, PAY_HOST, WORKSPACE } from "./fleet";

const REGO = `package gate

default tier := "deny"

tier := judged(data.grants[input.agent][input.tool], input)

tiers contains result if {
  some index, call in input.calls
  result := [index, judged(data.grants[call.agent][call.tool], call)]
}

judged(grant, call) := by_amount(grant, call.amount) if {
  grant.kind == "amount"
  call.tenant == call.own_tenant
} else := by_path(grant, call.path) if {
  grant.kind == "path"
  not endswith(call.path, "/.env")
} else := by_host(grant, call.host) if grant.kind == "url"

by_amount(grant, amount) := "low" if amount <= grant.low
else := "medium" if amount <= grant.medium
else := "high"

by_path(grant, path) := "low" if startswith(path, grant.folder)
else := "high" if startswith(path, "${WORKSPACE}/src/")

by_host(grant, host) := "low" if endswith(host, grant.domain)
else := "medium" if host == "${PAY_HOST}"
`;

function writePolicy(grants) {
  const folder = scratchFolder();
  const data = { grants: {} };
  for (const grant of grants) data.grants[grant.agent] = { ...data.grants[grant.agent], [grant.tool]: grant };
  writeFileSync(join(folder, "gate.rego"), REGO);
  writeFileSync(join(folder, "data.json"), JSON.stringify(data));
  return { folder, data };
}

export async function opaInProcess(grants) {
  const { folder, data } = writePolicy(grants);
  execFileSync("opa", ["build", "-t", "wasm", "-e", "gate/tier", "gate.rego"], { cwd: folder });
  execFileSync("tar", ["-xzf", "bundle.tar.gz"], { cwd: folder, stdio: "ignore" });
  const policy = await loadPolicy(readFileSync(join(folder, "policy.wasm")), { initial: 1000 });
  policy.setData(data);
  return (call) => policy.evaluate(factsOf(call))[0].result;
}

/** With its decision log going to a file, which it never syncs. */
export async function opaServer(grants) {
  const { folder } = writePolicy(grants);
  const port = await freePort();
  const log = openSync(join(folder, "decisions.log"), "a");
  const settings = [
    "--skip-version-check",
    "--log-level=error",
    "--optimize-store-for-read-speed",
    "--set=decision_logs.console=true",
  ];
  const files = ["gate.rego", "data.json"].map((file) => join(folder, file));
  await startPeer(["opa", "run", "--server", `--addr=127.0.0.1:${port}`, ...settings, ...files], {
    port,
    stdio: ["ignore", log, log],
  });
  return port;
}
