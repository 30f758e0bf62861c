import { type BreakerLevel, type Caller, describeScope, LEVEL_EFFECTS, monitoringPath } from "@/lib/contracts/controls";
import { maskSecrets } from "@/lib/filters";
import { sha256 } from "@/lib/ledger/digest";
import { notify } from "@/lib/server/notifications/notify";
import type { Change } from "@/lib/server/platform/change";
import { lock } from "@/lib/server/platform/database";

export interface Target {
  /** Null for all of them. */
  environment: string | null;
  scope: Partial<Caller>;
}

export interface Move extends Target {
  from: number;
  level: BreakerLevel;
  reason: string;
  /** Absent when the breaker acts by itself. */
  actor?: string;
  /** For the notification, when no person acted. A person's own words stay on the server. */
  summary?: string;
  alertId?: string;
  /** The requests on whose timelines the change should stand. Those of the last change when absent. */
  requests?: string[];
}

function idOf({ environment, scope: { agent, user, tenant, runtime, request_id } }: Target): string {
  return sha256(JSON.stringify([environment, agent, user, tenant, runtime, request_id]));
}

/** Reads a scope's restriction, and keeps a person and the detector from moving the breaker at once. */
export async function holdBreaker({ tx }: Change, target: Target) {
  await lock(tx, "breaker");
  return tx.restriction.findUnique({ where: { id: idOf(target) } });
}

/** The one way in which a level changes: stored, audited, sent to the runtimes and told to the operators. */
export async function moveBreaker(change: Change, move: Move): Promise<void> {
  const { environment, scope, from, level, actor, alertId } = move;
  const id = idOf(move);
  const reason = maskSecrets(move.reason).value;
  const changedAt = new Date();
  const state = {
    level,
    reason,
    actor: actor ?? null,
    alertId,
    changedAt,
    requests: move.requests ?? (from === 0 ? [] : undefined),
  };
  const { requests } = await change.tx.restriction.upsert({
    where: { id },
    create: { id, environment, scope, ...state },
    update: level === 0 ? { ...state, alertId: null } : state,
  });

  const title = headline(scope, level);
  await change.tx.breakerChange.create({ data: { environment, agent: scope.agent, text: title, at: changedAt } });
  for (const request_id of requests.length > 0 ? requests : [scope.request_id]) {
    change.record({
      type: "breaker",
      ...scope,
      request_id,
      environment: environment ?? undefined,
      status: `level ${level}`,
      reason: `${title}. ${reason}`,
      actor,
      detail: { level, previous_level: from, scope, alert_id: alertId },
    });
  }
  await notify(change, {
    kind: "breaker.changed",
    title,
    text: `${move.summary ?? `By ${actor}`}, in ${environment ?? "every environment"}.`,
    path: monitoringPath(environment, scope.agent),
    audience: { permission: "breaker.tighten" },
    key: `breaker ${id}`,
  });
  change.announce("controls");
  change.announce("monitoring");
}

export function headline(scope: Partial<Caller>, level: BreakerLevel): string {
  const who = describeScope(scope);
  return level === 0 ? `Restored ${who}` : `Level ${level} for ${who}: ${LEVEL_EFFECTS[level]}`;
}
