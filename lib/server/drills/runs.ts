import type { DrillRun } from "@/lib/contracts/drills";
import { DAY_MS } from "@/lib/ledger/months";
import { compileVerified, type Policy } from "@/lib/policy";
import { drillsPath } from "@/lib/policy/drills/patterns";
import type { Place } from "@/lib/server/agents/drafts";
import { notify } from "@/lib/server/notifications/notify";
import type { Job } from "@/lib/server/platform/feature";
import type { DrillRun as Row } from "@/lib/server/platform/generated/client";
import type { Handler } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import type { Services } from "@/lib/server/services";
import { drillPolicy, liveAgent, throughIn } from "./drill-policy";

type Version = Place & { version: number };

const KEPT_DAYS = 400;
const LISTED_RUNS = 90;

async function recordRun(
  services: Services,
  version: Version,
  policy: Policy,
  cause: DrillRun["cause"],
  ranAt = new Date(),
) {
  const { environment, agent } = version;
  const report = await drillPolicy(services, environment, policy, []);
  const through = throughIn(report).map(({ id }) => id);
  return services.change(async (change) => {
    const { tx, announce } = change;
    const last = await tx.drillRun.findFirst({ where: version, orderBy: { ranAt: "desc" } });
    const row = await tx.drillRun.create({ data: { ...version, cause, blocked: report.blocked, through, ranAt } });
    // Nobody is watching a scheduled run, and nobody reviewed what made it worse.
    const opened = cause === "schedule" && last ? through.filter((id) => !last.through.includes(id)) : [];
    if (opened.length > 0) {
      await notify(change, {
        kind: "alert.raised",
        title: `More drills get through ${agent}`,
        text: `${opened.length} more than at the last run in ${environment}, though its policy has not changed.`,
        path: drillsPath({ environment, agent }),
        audience: { permission: "agents.write" },
        key: `drills ${environment} ${agent}`,
      });
    }
    announce("drills");
    return presentRun(row);
  });
}

/** Dated at the publish, so that the trend keeps its order however the jobs run. */
export const recordPublished: Job = async (services, payload) => {
  const { published_at, ...published } = payload as Version & { published_at: string };
  const { agent, version } = published;
  const ranAt = new Date(published_at);
  if (await services.db.drillRun.findFirst({ where: { ...published, cause: "publish", ranAt } })) return;
  const { document } = await services.db.agentVersion.findUniqueOrThrow({
    where: { agent_version: { agent, version } },
  });
  await recordRun(services, published, compileVerified(JSON.parse(document)), "publish", ranAt);
};

/** Once a day for each live agent, as guardrails, own drills and the library change under a policy that doesn't. */
export async function runDueDrills(services: Services): Promise<void> {
  const { db, log, draining } = services;
  const yesterday = new Date(Date.now() - DAY_MS);
  const recent = await db.drillRun.groupBy({ by: ["environment", "agent"], where: { ranAt: { gt: yesterday } } });
  const done = new Set(recent.map(keyOf));
  for (const { environment, agent } of await db.deployment.findMany({ where: { publishedAt: { lte: yesterday } } })) {
    const place = { environment, agent };
    if (done.has(keyOf(place)) || draining.aborted) continue;
    await runOnLive(services, place, "schedule").catch((err) => log.warn({ err, ...place }, "A drill run failed"));
  }
  const tooOld = new Date(Date.now() - KEPT_DAYS * DAY_MS);
  await db.drillRun.deleteMany({ where: { cause: { not: "publish" }, ranAt: { lt: tooOld } } });
}

async function runOnLive(services: Services, place: Place, cause: DrillRun["cause"]) {
  const { policy, version } = await liveAgent(services, place);
  return recordRun(services, { ...place, version }, policy, cause);
}

export const runNow: Handler<"POST /api/v1/drills/{environment}/{agent}/runs"> = (services, { params }) =>
  runOnLive(services, params, "manual");

export const listRuns: Handler<"GET /api/v1/drills/{environment}/{agent}/runs"> = async ({ db }, { params }) => {
  const rows = await db.drillRun.findMany({ where: params, orderBy: { ranAt: "desc" }, take: LISTED_RUNS });
  return wholeList(rows.reverse().map(presentRun));
};

export const listLatestRuns: Handler<"GET /api/v1/drills"> = async ({ sql }) => {
  const rows = await sql<Place & (Row | { id: null })>(
    `SELECT live.environment, live.agent, run.id, run.version, cause, blocked, through, ran_at AS "ranAt"
     FROM deployments AS live LEFT JOIN LATERAL (
       SELECT * FROM drill_runs WHERE (environment, agent) = (live.environment, live.agent) ORDER BY ran_at DESC LIMIT 1
     ) AS run ON true
     ORDER BY live.agent, live.environment`,
  );
  return wholeList(
    rows.map((row) => ({
      environment: row.environment,
      agent: row.agent,
      latest: row.id === null ? null : presentRun(row),
    })),
  );
};

const keyOf = ({ environment, agent }: Place) => `${environment} ${agent}`;

function presentRun({ version, cause, blocked, through, ranAt }: Row): DrillRun {
  return { version, cause: cause as DrillRun["cause"], blocked, through: through.length, ran_at: ranAt.toISOString() };
}
