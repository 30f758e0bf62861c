import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { freePort, scratchFolder, startPeer } from "@/tests/bench/support/programs";
import { factsOf } from "./fleet";

const ALLOWED_WHEN = {
  amount: ({ low }) => `R.attr.tenant == R.attr.own_tenant && R.attr.amount <= ${low}`,
  path: ({ folder }) => `R.attr.path.startsWith("${folder}") && !R.attr.path.endsWith("/.env")`,
  url: ({ domain }) => `R.attr.host.endsWith("${domain}")`,
};

/** One resource policy an agent, and its audit log going to a file. It is only asked about low and denied calls. */
export async function cerbosServer(grants) {
  const folder = scratchFolder();
  const directory = join(folder, "policies");
  mkdirSync(directory);
  for (const agent of new Set(grants.map((grant) => grant.agent))) {
    const rules = grants
      .filter((grant) => grant.agent === agent)
      .map((grant) => ({
        actions: [grant.tool],
        roles: ["agent"],
        effect: "EFFECT_ALLOW",
        condition: { match: { expr: ALLOWED_WHEN[grant.kind](grant) } },
      }));
    const policy = { apiVersion: "api.cerbos.dev/v1", resourcePolicy: { version: "default", resource: agent, rules } };
    writeFileSync(join(directory, `${agent}.json`), JSON.stringify(policy));
  }

  const port = await freePort();
  const config = {
    server: {
      httpListenAddr: `127.0.0.1:${port}`,
      grpcListenAddr: `127.0.0.1:${await freePort()}`,
      metricsEnabled: false,
    },
    storage: { driver: "disk", disk: { directory, watchForChanges: false } },
    audit: { enabled: true, accessLogsEnabled: false, backend: "file", file: { path: join(folder, "audit.log") } },
    telemetry: { disabled: true },
  };
  writeFileSync(join(folder, "config.yaml"), JSON.stringify(config));
  const program = createRequire(import.meta.url).resolve("@cerbos/cerbos-linux-x64");
  await startPeer([program, "server", `--config=${join(folder, "config.yaml")}`, "--log-level=error"], { port });
  return port;
}

export function cerbosRequest(call) {
  return {
    principal: { id: call.agent, roles: ["agent"] },
    resources: [{ actions: [call.tool], resource: { kind: call.agent, id: "call", attr: factsOf(call) } }],
  };
}
