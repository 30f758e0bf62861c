import { countPending } from "@/lib/server/approvals/read-approvals";
import type { Handler } from "@/lib/server/platform/http/route";
import { countConnected } from "@/lib/server/runtimes/presence";
import { areSamplesRunning } from "./samples";

export const readOverview: Handler<"GET /api/v1/overview"> = async (services) => {
  const [[agents], outcomes, pending, connected] = await Promise.all([
    services.sql<{ count: number }>("SELECT count(DISTINCT agent)::int FROM deployments"),
    services.sql<{ outcome: string; count: number }>(
      `SELECT outcome, count(*)::int FROM events
       WHERE type = 'decision' AND occurred_at > now() - interval '24 hours' GROUP BY outcome`,
    ),
    countPending(services),
    countConnected(services),
  ]);
  const decided = (outcome: string) => outcomes.find((row) => row.outcome === outcome)?.count ?? 0;
  return {
    agents: agents?.count ?? 0,
    runtimes_connected: connected,
    pending,
    last_24h: { allowed: decided("allow"), asked: decided("approval"), denied: decided("deny") },
    samples_running: areSamplesRunning(services),
  };
};
