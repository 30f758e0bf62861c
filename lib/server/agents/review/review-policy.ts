import type { ReviewSoFar } from "@/lib/contracts/reviews";
import { compileVerified } from "@/lib/policy";
import { readCandidate, requireCandidate } from "@/lib/server/agents/accept-policy";
import { liveVersionAt } from "@/lib/server/agents/drafts";
import { requireEnvironment } from "@/lib/server/agents/environments";
import { policyWork } from "@/lib/server/agents/policy-work";
import { compareDrills } from "@/lib/server/drills/drill-policy";
import { Problem } from "@/lib/server/platform/http/problem";
import { ANSWERED, SAFE_HEADERS } from "@/lib/server/platform/http/respond";
import { type Handler, requestSignal } from "@/lib/server/platform/http/route";
import { replayCalls } from "./replay";
import { unusedGrants } from "./unused-grants";

const IN_PARTS = "application/x-ndjson";
const ALL_CHECKS = { tests: true, lint: true };

export const checkPolicy: Handler<"POST /api/v1/policies/check"> = async (services, { body }) => {
  const candidate = await readCandidate(services, body, ALL_CHECKS);
  if ("problems" in candidate) return { problems: [...candidate.problems], failures: [], lint: [] };
  return { problems: [], failures: candidate.failures, lint: candidate.lint };
};

export const reviewPolicy: Handler<"POST /api/v1/policies/review"> = async (services, { body, http }) => {
  const { environment } = body;
  const candidate = await requireCandidate(services, body, ALL_CHECKS);
  const { policy: next, source } = candidate;
  const place = { environment, agent: next.agent };
  const { secondPerson } = await requireEnvironment(services.db, environment);
  const { guardrails } = await services.policies.in(environment);
  const current = await liveVersionAt(services.db, place);
  const live = current && compileVerified(JSON.parse(current.document));
  const ofPolicy = {
    ...place,
    source,
    live_version: current?.version ?? 0,
    live_source: current?.source ?? "",
    second_person: secondPerson,
    changes: await policyWork(services, "changesBetween", live?.document, next.document),
    tests: { total: next.document.tests?.length ?? 0, failures: candidate.failures },
    lint: candidate.lint,
    drills: await compareDrills(services, environment, { live, next }),
  };

  const scan = { ...place, signal: requestSignal(services, http) };
  const { outgoing } = http;
  const inParts = http.incoming.headers.accept === IN_PARTS;
  const send = (part: Partial<ReviewSoFar>) => inParts && outgoing.write(`${JSON.stringify(part)}\n`);
  if (inParts) outgoing.writeHead(200, { ...SAFE_HEADERS, "content-type": IN_PARTS, "x-accel-buffering": "no" });
  try {
    send(ofPolicy);
    const onProgress = (done: number, total: number) => send({ progress: { done, total } });
    const replay = await replayCalls(services, { ...scan, onProgress }, { live, next, guardrails });
    send({ replay });
    const unused = await unusedGrants(services, scan, candidate);
    send({ unused });
    if (!inParts) return { ...ofPolicy, replay, unused };
  } catch (err) {
    if (!inParts) throw scan.signal.aborted ? new Problem("unavailable", "The server is stopping. Try again.") : err;
    if (!scan.signal.aborted) services.log.error({ err }, "A replay failed");
    send({ error: "The recorded calls could not be replayed." });
  }
  outgoing.end();
  return ANSWERED;
};
