import { DAY_MS } from "@/lib/ledger/months";
import { checked, policyChecklist } from "@/lib/policy/drills/checklist";
import { configItem } from "@/lib/policy/drills/client-config";
import { workingKeys } from "@/lib/server/access/tokens";
import type { Place } from "@/lib/server/agents/drafts";
import { attemptWork } from "@/lib/server/agents/policy-work";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { actingFor, readRuntimes, runtimesThatAre } from "@/lib/server/runtimes/read-runtimes";
import type { Services } from "@/lib/server/services";
import { liveAgent } from "./drill-policy";

const FRESH_DAYS = 90;

const daysSince = (time: Date) => Math.floor((Date.now() - time.getTime()) / DAY_MS);

export const readChecklist: Handler<"GET /api/v1/checklists/{environment}/{agent}"> = async (services, { params }) => {
  const { policy, version } = await liveAgent(services, params);
  const { guardrails } = await services.policies.in(params.environment);
  const config = await services.db.configCheck.findUnique({ where: { environment_agent: params } });
  if (config && daysSince(config.checkedAt) > FRESH_DAYS) {
    config.doubts.push(`The configuration was last checked ${daysSince(config.checkedAt)} days ago.`);
  }
  return {
    items: [
      ...policyChecklist(policy, { guardrails, now: Date.now() }),
      await runtimesCurrent(services, params, version),
      await keysRotated(services, params),
      configItem(config ?? undefined),
    ],
    config_checked: config && { by: config.checkedBy, at: config.checkedAt.toISOString() },
  };
};

async function runtimesCurrent(services: Services, place: Place, version: number) {
  const connected = await readRuntimes(services, { ...actingFor(place), ...runtimesThatAre("connected") });
  const faults = connected.flatMap(({ name, loaded, error, controls_current }) => {
    const held = loaded[place.agent];
    if (held !== version) return `${name} has ${held ? `version ${held}` : "no version"} loaded, not ${version}.`;
    if (error) return `${name} could not load its latest bundle.`;
    return controls_current ? [] : `${name} has not applied the latest breaker state.`;
  });
  const doubts = connected.length === 0 ? ["No runtime is connected now."] : [];
  const passing = `Every connected runtime (${connected.length}) has version ${version}.`;
  return checked("runtimes", "Runtimes are current", { faults, doubts, passing });
}

async function keysRotated({ db }: Services, { environment, agent }: Place) {
  const keys = await db.key.findMany({ where: { environment, agents: { has: agent }, ...workingKeys() } });
  const faults = keys
    .filter(({ createdAt }) => daysSince(createdAt) > FRESH_DAYS)
    .map(({ name, createdAt }) => `The key ${name} is ${daysSince(createdAt)} days old, and still works.`);
  const doubts = keys.length === 0 ? ["It has no working key yet."] : [];
  return checked("keys", "Keys are rotated", {
    faults,
    doubts,
    passing: `No working key is over ${FRESH_DAYS} days old.`,
  });
}

export const checkConfig: Handler<"PUT /api/v1/checklists/{environment}/{agent}/config"> = async (
  services,
  request,
) => {
  const { person, params, body } = request;
  await liveAgent(services, params);
  const findings = await findingsIn(services, body.text, params.agent);
  const row = { ...findings, checkedBy: person.email, checkedAt: new Date() };
  const item = configItem(findings);
  await services.change(async ({ tx, recordAction, announce }) => {
    await tx.configCheck.upsert({ where: { environment_agent: params }, create: { ...params, ...row }, update: row });
    recordAction(person, "config.check", { ...params, detail: { result: item.status, servers: findings.servers } });
    announce("drills");
  });
  return item;
};

async function findingsIn(services: Services, text: string, agent: string) {
  const outcome = await attemptWork(services, "inspectClientConfig", text, agent);
  if ("result" in outcome) return outcome.result;
  const message = String(outcome.problems[0]?.message);
  throw new Problem("invalid_request", message, { errors: [{ path: "text", message }] });
}
