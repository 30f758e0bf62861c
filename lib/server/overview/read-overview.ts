import { DAY_MS } from "@/lib/ledger/months";
import { countPending } from "@/lib/server/approvals/read-approvals";
import { decisionsSince } from "@/lib/server/monitoring/rollups/decisions-since";
import type { Handler } from "@/lib/server/platform/http/route";
import { countConnected } from "@/lib/server/runtimes/read-runtimes";
import { areSamplesRunning } from "./samples";

export const readOverview: Handler<"GET /api/v1/overview"> = async (services, { person }) => {
  const [[agents], last_24h, pending, connected] = await Promise.all([
    services.sql<{ count: number }>("SELECT count(DISTINCT agent)::int FROM deployments"),
    decisionsSince(services, new Date(Date.now() - DAY_MS)),
    countPending(services, person),
    countConnected(services),
  ]);
  return {
    agents: agents?.count ?? 0,
    runtimes_connected: connected,
    pending,
    last_24h,
    samples_running: areSamplesRunning(services),
  };
};
