import type { BreakerLevel, Caller } from "@/lib/contracts/controls";
import type { RestrictionSummary } from "@/lib/contracts/monitoring";
import type { Handler } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import { readRuntimes } from "@/lib/server/runtimes/read-runtimes";

/** A runtime that has been silent for longer is taken to be gone. By default its bundle has run out by then. */
const EXPECTED_FOR_MS = 3_600_000;

export const listRestrictions: Handler<"GET /api/v1/controls"> = async (services) => {
  const rows = await services.db.restriction.findMany({
    where: { level: { gt: 0 } },
    orderBy: [{ level: "desc" }, { changedAt: "desc" }],
  });
  const earliest = rows.reduce((time, { changedAt }) => Math.min(time, changedAt.getTime()), Date.now());
  const lastSeenAt = { gt: new Date(earliest - EXPECTED_FOR_MS) };
  const running = rows.length > 0 ? await readRuntimes(services, { signedOff: false, lastSeenAt }) : [];
  return wholeList(
    rows.map((row): RestrictionSummary => {
      const scope = row.scope as Partial<Caller>;
      const concerned = running.filter(
        ({ id, environment, agents, last_seen_at }) =>
          (row.environment ?? environment) === environment &&
          (scope.runtime ?? id) === id &&
          (!scope.agent || agents.includes(scope.agent)) &&
          Date.parse(last_seen_at) > row.changedAt.getTime() - EXPECTED_FOR_MS,
      );
      const behind = concerned.filter(({ controls_current }) => !controls_current);
      return {
        id: row.id,
        environment: row.environment,
        scope,
        level: row.level as BreakerLevel,
        reason: row.reason,
        actor: row.actor,
        alert_id: row.alertId,
        changed_at: row.changedAt.toISOString(),
        applied: concerned.length - behind.length,
        not_applied: behind.map(({ id, name, last_seen_at }) => ({ id, name, last_seen_at })),
      };
    }),
  );
};
