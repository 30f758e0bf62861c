import type { Caller } from "@/lib/contracts/controls";
import { holdBreaker, moveBreaker } from "@/lib/server/monitoring/controls/move-breaker";
import { recoversAtMs } from "@/lib/server/monitoring/detector/trip";
import type { Services } from "@/lib/server/services";
import { breakerOf } from "./breaker-of";

const QUIET = "It has been quiet, so the breaker recovered by itself";

/** Lifts the breaker's own first levels after a quiet spell. What a person set stays. */
export async function recover(services: Services): Promise<void> {
  for (const row of await services.db.restriction.findMany({ where: { level: 1, actor: null } })) {
    const { environment, changedAt } = row;
    const scope = row.scope as unknown as Caller;
    const settings = await breakerOf(services, { environment: String(environment), agent: scope.agent });
    if (Date.now() < recoversAtMs(changedAt.getTime(), settings ?? {})) continue;

    await services.change(async (change) => {
      const current = await holdBreaker(change, { environment, scope });
      if (current?.changedAt.getTime() !== changedAt.getTime()) return;
      const alertId = current.alertId ?? undefined;
      await moveBreaker(change, {
        environment,
        scope,
        from: 1,
        level: 0,
        reason: `${QUIET}.`,
        summary: QUIET,
        alertId,
      });
      if (!alertId) return;
      await change.tx.alert.updateMany({
        where: { id: alertId, status: { not: "resolved" } },
        data: { status: "resolved", note: `${QUIET}.` },
      });
    });
  }
}
