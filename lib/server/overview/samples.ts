import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { createRuntimeKey, revokeKey } from "@/lib/server/access/keys";
import type { PersonPrincipal } from "@/lib/server/access/principal";
import { publishPolicy } from "@/lib/server/agents/publish-policy";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { perServer } from "@/lib/server/platform/per-server";
import type { Services } from "@/lib/server/services";
import { generateHistory, type Habit, nightly, officeHours, steady } from "./sample-history";

const DEMO_ENVIRONMENT = "demo";

interface Sample {
  program: string;
  agent: string;
}

const SAMPLES: (Sample & Habit)[] = [
  { program: "support", agent: "sample-support", pace: officeHours },
  { program: "dependency-audit", agent: "sample-dependency-audit", pace: nightly },
  { program: "operations", agent: "sample-operations", pace: steady },
];
const ROGUE: Sample = { program: "rogue", agent: "sample-support" };
const MAX_RUNS = 3;

const runsOn = perServer(() => new Set<Promise<unknown>>());

export function areSamplesRunning(services: Services): boolean {
  return runsOn(services).size > 0;
}

export const runSamples: Handler<"POST /api/v1/samples"> = async (services, { person }) => ({
  requests: await start(services, person, SAMPLES),
});

export const goRogue: Handler<"POST /api/v1/samples/rogue"> = async (services, { person }) => {
  const [request] = await start(services, person, [ROGUE]);
  return { agent: ROGUE.agent, request_id: request?.request_id ?? "" };
};

async function start(services: Services, person: PersonPrincipal, samples: Sample[]) {
  const runs = runsOn(services);
  if (runs.size >= MAX_RUNS) {
    throw new Problem("conflict", "The sample agents are still running. Answer their requests in the inbox first.");
  }

  await Promise.all(SAMPLES.map((sample) => publish(services, person, sample)));
  await generateHistory(services, DEMO_ENVIRONMENT, SAMPLES);
  const key = await createRuntimeKey(services, person, {
    name: "Sample agents",
    agents: samples.map(({ agent }) => agent),
    environment: DEMO_ENVIRONMENT,
    expires_in_days: 2,
  });
  const requests = samples.map((sample) => ({
    ...sample,
    request_id: `${sample.program}-${randomUUID().slice(0, 8)}`,
  }));
  const run = Promise.all(requests.map(({ program, request_id }) => runProgram(services, program, key.key, request_id)))
    .then(() => (services.draining.aborted ? undefined : revokeKey(services, person, key.id, null)))
    .catch((err) => services.log.warn({ err }, "The sample agents could not be run"))
    .finally(() => {
      runs.delete(run);
      services.bus.announce("runtimes");
    });
  runs.add(run);
  return requests.map(({ agent, request_id }) => ({ agent, request_id }));
}

/** A policy that is live in `demo` already stays, so that a newcomer's edits take effect on the next run. */
async function publish(services: Services, person: PersonPrincipal, { program, agent }: Sample) {
  if ((await services.policies.in(DEMO_ENVIRONMENT)).agents.has(agent)) return;
  const source = await readFile(join(services.packageRoot, "examples", `${program}.yaml`), "utf8");
  await publishPolicy(services, person, { source, environment: DEMO_ENVIRONMENT, message: "A sample agent" });
}

/** The program gets none of the server's environment, and ends when its standard input closes with the server. */
async function runProgram(services: Services, program: string, key: string, requestId: string): Promise<void> {
  const script = join(services.packageRoot, "dist/examples", `${program}.js`);
  const child = spawn(process.execPath, [script, "--request-id", requestId, "--until-stdin-ends"], {
    env: { NODE_ENV: "production", GATEHOUSE_URL: services.localUrl, GATEHOUSE_KEY: key },
    stdio: ["pipe", "ignore", "pipe"],
  });
  const stop = () => child.stdin.end();
  services.draining.addEventListener("abort", stop);
  const [complaint, [exitCode]] = await Promise.all([text(child.stderr), once(child, "close")]);
  services.draining.removeEventListener("abort", stop);
  if (exitCode !== 0) services.log.warn({ program, exitCode, complaint }, "A sample agent failed");
}
