import { DEFAULT_ENVIRONMENT } from "@/lib/contracts/common";
import type { Dashboard } from "@/lib/contracts/dashboards";
import { DAY_MS } from "@/lib/ledger/months";
import { durationMs } from "@/lib/policy/duration";
import { LEARNING_CALLS, LEARNING_DAYS } from "@/lib/server/monitoring/detector/baseline";
import { type Counts, HOUR_MS } from "@/lib/server/monitoring/detector/counts";
import { baselineOf } from "@/lib/server/monitoring/rollups/baselines";
import { KEPT_DAYS } from "@/lib/server/monitoring/rollups/prune";
import { FLEET, SUMS } from "@/lib/server/monitoring/rollups/roll-up";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import type { Services } from "@/lib/server/services";
import { agentTotals, approvalQueue, firstUses, markers, topDenials, type View } from "./panels";
import { type Steps, seriesOf } from "./series";

const STEPS_MS = ["1m", "5m", "15m", "1h", "3h", "12h"].map(durationMs);
const MAX_STEPS = 250;

export const readDashboard: Handler<"GET /api/v1/monitoring"> = async (services, { query }) => {
  const agent = query.agent ?? FLEET;
  const environment = query.environment ?? (await likeliestEnvironment(services, agent));
  const steps = stepsOf(durationMs(query.range), Math.min(Date.now(), query.to ? Date.parse(query.to) : Infinity));
  const grain = steps.stepMs < HOUR_MS ? "minute" : "hour";
  const view: View = { environment, agent, grain, from: new Date(steps.fromMs), to: new Date(steps.toMs) };

  const [rows, baseline, live, ...panels] = await Promise.all([
    services.sql<Counts & { ms: number; generated: boolean }>(
      `SELECT floor(date_part('epoch', start) * 1000 / $6) * $6 AS ms, ${SUMS}, bool_or(generated) AS generated
       FROM rollups WHERE environment = $1 AND agent = $2 AND grain = $3 AND start >= $4 AND start < $5 GROUP BY 1`,
      [environment, agent, grain, view.from, view.to, steps.stepMs],
    ),
    baselineOf(services, view),
    services.policies.in(environment),
    markers(services, view),
    topDenials(services, view),
    agentTotals(services, view),
    firstUses(services, view),
    approvalQueue(services, view),
  ]);
  const document = live.agents.get(agent)?.policy.document;
  const { days, calls } = baseline;
  return {
    environment,
    from: view.from.toISOString(),
    to: view.to.toISOString(),
    step_ms: steps.stepMs,
    learning: baseline.isLearning ? { days, of_days: LEARNING_DAYS, calls, of_calls: LEARNING_CALLS } : null,
    generated: rows.some(({ generated }) => generated),
    metrics: seriesOf(new Map(rows.map((row) => [row.ms, row])), baseline, steps),
    markers: panels[0],
    top_denials: panels[1],
    agents: panels[2],
    first_uses: panels[3],
    approvals: panels[4],
    breaker: document ? (document.breaker ?? {}) : null,
  } satisfies Dashboard;
};

function stepsOf(rangeMs: number, toMs: number): Steps {
  const hasMinutes = toMs - rangeMs > Date.now() - (KEPT_DAYS.fine - 1) * DAY_MS;
  const stepMs = STEPS_MS.find((step) => rangeMs <= step * MAX_STEPS && (hasMinutes || step >= HOUR_MS));
  if (!stepMs) throw new Problem("invalid_request", "The range may be 125 days at most.");
  if (toMs < rangeMs) throw new Problem("invalid_request", "The range must not start before 1970.");
  return { fromMs: Math.floor((toMs - rangeMs) / stepMs) * stepMs, toMs, stepMs };
}

async function likeliestEnvironment({ sql }: Services, agent: string): Promise<string> {
  const [found] = await sql<{ name: string }>(
    `SELECT name FROM environments
     ORDER BY EXISTS (SELECT FROM rollups WHERE environment = name AND agent = $1) DESC,
              EXISTS (SELECT FROM deployments WHERE environment = name AND agent = $1) DESC, name = $2 DESC, name LIMIT 1`,
    [agent, DEFAULT_ENVIRONMENT],
  );
  return found?.name ?? DEFAULT_ENVIRONMENT;
}
