import { join } from "node:path";
import type { FieldError, ProblemCode } from "@/lib/contracts/problem";
import { formatPath, formatProblem, type PolicyProblem } from "@/lib/policy";
import { BOUNDS } from "@/lib/policy/bounds";
import { JsonGauge } from "@/lib/policy/json";
import { Problem } from "@/lib/server/platform/http/problem";
import { errorCode } from "@/lib/server/platform/operator-error";
import { perServer } from "@/lib/server/platform/per-server";
import type { Services } from "@/lib/server/services";
import perform, { type Order, type Outcome, type Tasks } from "./tasks";

const WORK_LIMITS = { seconds: 25, heapMegabytes: 512, waiting: 32 } as const;

/** Done within a few milliseconds. A YAML anchor can make a short text a large policy. */
const smallGauge = new JsonGauge(16_000, Infinity, 2000);
const ANCHOR = /(?:^|[\s[{,])&[^\s&]/;
const isSmall = (arg: unknown) =>
  arg === undefined || !(smallGauge.faultOf(arg) || (typeof arg === "string" && ANCHOR.test(arg)));

const workerOn = perServer(async ({ packageRoot, draining }) => {
  const { Tinypool } = await import("tinypool");
  const worker = new Tinypool({
    filename: join(packageRoot, "dist/server/policy-worker.js"),
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: 10_000,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: WORK_LIMITS.heapMegabytes, maxYoungGenerationSizeMb: 12 },
  });
  // The task that was running is refused, and the next gets a new thread.
  worker.on("error", () => {});
  draining.addEventListener("abort", () => void worker.destroy());
  return worker;
});

type Attempted<Name extends keyof Tasks> = Outcome<ReturnType<Tasks[Name]>>;

export function workNow<Name extends keyof Tasks>(name: Name, ...args: Parameters<Tasks[Name]>) {
  return perform({ name, args }) as Attempted<Name>;
}

/** Work on a large policy takes seconds, so it goes to a thread of its own, and decisions go on meanwhile. */
export async function attemptWork<Name extends keyof Tasks>(
  services: Services,
  name: Name,
  ...args: Parameters<Tasks[Name]>
) {
  return args.every(isSmall) ? workNow(name, ...args) : ((await inWorker(services, { name, args })) as Attempted<Name>);
}

/** As `attemptWork`, but a policy's problems are a refusal. */
export async function policyWork<Name extends keyof Tasks>(
  services: Services,
  name: Name,
  ...args: Parameters<Tasks[Name]>
): Promise<ReturnType<Tasks[Name]>> {
  const outcome = await attemptWork(services, name, ...args);
  if ("problems" in outcome) throw refusal("invalid_policy", "The policy is not valid", outcome.problems);
  return outcome.result;
}

async function inWorker(services: Services, order: Order): Promise<Outcome> {
  const worker = await workerOn(services);
  if (worker.queueSize >= WORK_LIMITS.waiting) {
    throw new Problem("rate_limited", "Too many large policies are being read. Try again shortly.", {
      retryAfterSeconds: 5,
    });
  }
  const signal = AbortSignal.timeout(WORK_LIMITS.seconds * 1000);
  return worker.run(order, { signal }).catch((error) => {
    if (services.draining.aborted) throw new Problem("unavailable", "The server is stopping. Try again.");
    if (!signal.aborted && errorCode(error) !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    const excess = signal.aborted ? `over ${WORK_LIMITS.seconds} s` : "too much memory";
    throw new Problem("too_large", `Working on this took ${excess}. Split it up.`);
  });
}

export function refusal(code: ProblemCode, summary: string, problems: readonly PolicyProblem[]): Problem {
  const errors = problems
    .slice(0, BOUNDS.documentProblems)
    .map((problem): FieldError => ({ ...problem, path: formatPath(problem.path) }));
  const first = problems.slice(0, 3).map((problem) => formatProblem(problem));
  return new Problem(code, `${summary}. ${first.join(" ")}`, { errors });
}
