import type { ReviewedDrills } from "@/lib/contracts/drills";
import type { Policy } from "@/lib/policy";
import { drillOf } from "@/lib/policy/drills/drill";
import { PATTERN_TITLES, type Pattern } from "@/lib/policy/drills/patterns";
import type { DrillReport } from "@/lib/policy/drills/report";
import { runDrills } from "@/lib/policy/drills/run";
import type { PolicyEdit } from "@/lib/policy/editing/edits";
import { requireCandidate } from "@/lib/server/agents/accept-policy";
import { type Place, readDraft, replaceDraft } from "@/lib/server/agents/drafts";
import { policyWork } from "@/lib/server/agents/policy-work";
import { found, Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { takingTurns } from "@/lib/server/platform/turns";
import type { Services } from "@/lib/server/services";
import { readOwnDrills } from "./own-drills";

/** The library and the organisation's own drills, under today's guardrails, in short turns between other requests. */
export async function drillPolicy(services: Services, environment: string, policy: Policy, fixing?: Pattern[]) {
  const { guardrails } = await services.policies.in(environment);
  const own = (await readOwnDrills(services)).map(({ id, drill }) => drillOf(id, drill));
  const turn = takingTurns();
  async function pause() {
    await turn();
    if (services.draining.aborted) throw new Problem("unavailable", "The server is stopping. Try again.");
  }
  return runDrills(policy, { guardrails, now: Date.now(), own, fixing, pause });
}

export async function liveAgent({ policies }: Services, { environment, agent }: Place) {
  return found((await policies.in(environment)).agents.get(agent), `live version of ${agent} in ${environment}`);
}

export const throughIn = ({ drills }: DrillReport) => drills.filter(({ status }) => status === "through");

export const reportOnLive: Handler<"GET /api/v1/drills/{environment}/{agent}"> = async (services, { params }) => {
  const { policy, version } = await liveAgent(services, params);
  return { ...(await drillPolicy(services, params.environment, policy)), version };
};

/** For the review before a publish. */
export async function compareDrills(
  services: Services,
  environment: string,
  { live, next }: { live: Policy | null | undefined; next: Policy },
): Promise<ReviewedDrills> {
  const before = live ? await drillPolicy(services, environment, live, []) : undefined;
  const after = await drillPolicy(services, environment, next, []);
  const known = before && new Set(throughIn(before).map(({ id }) => id));
  const open = throughIn(after).map((drill) => ({ ...drill, is_new: known !== undefined && !known.has(drill.id) }));
  const { blocked, through, unproven } = after;
  return {
    blocked,
    through,
    unproven,
    live: before ? { blocked: before.blocked, through: before.through } : null,
    open: open.sort((a, b) => Number(b.is_new) - Number(a.is_new)),
  };
}

export const draftFix: Handler<"POST /api/v1/drills/{environment}/{agent}/fixes"> = async (services, request) => {
  const { person, params, body } = request;
  const draft = await readDraft(services.db, params);
  const { policy } = await requireCandidate(services, draft);
  const report = await drillPolicy(services, params.environment, policy, [body.pattern]);
  const [fix] = report.fixes;
  if (!fix) {
    const isOpen = throughIn(report).some(({ pattern }) => pattern === body.pattern);
    const state = isOpen ? "has no fix to suggest for" : "already stops every drill of";
    throw new Problem("conflict", `The draft ${state} "${PATTERN_TITLES[body.pattern]}", so nothing was changed.`);
  }
  await replaceDraft(
    services,
    person,
    draft,
    await policyWork(services, "applyEdits", draft.source, fix.edits as PolicyEdit[]),
  );
  return fix;
};
