import { describeScope } from "@/lib/contracts/controls";
import { can } from "@/lib/contracts/roles";
import { BASELINES } from "@/lib/server/monitoring/rollups/baselines";
import type { Transaction } from "@/lib/server/platform/database";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { holdBreaker, moveBreaker, type Target } from "./move-breaker";

export const setLevel: Handler<"PUT /api/v1/controls"> = (services, { person, body }) =>
  services.change(async (change) => {
    const { scope, level, reason } = body;
    const target = { environment: body.environment ?? null, scope };
    const current = await holdBreaker(change, target);
    const from = current?.level ?? 0;

    if (level === 0 && from === 0) {
      const where = target.environment ? `in ${target.environment}` : "across all environments";
      const detail = `There is no restriction on ${describeScope(scope)} ${where}. Give the environment and scope as GET /api/v1/controls lists them.`;
      throw new Problem("not_found", detail);
    }
    if (level < from && !can(person.roles, "breaker.restore")) {
      throw new Problem("forbidden", `This is at level ${from} now, and only an admin may lower it.`);
    }
    if (level < from && from >= 2 && !reason) {
      throw new Problem("justification_required", `Say why it is safe to lift level ${from}.`);
    }
    if (from === 0) await requireKnown(change.tx, target);

    const actor = person.email;
    const alertId = current?.alertId ?? undefined;
    await moveBreaker(change, { ...target, from, level, reason: reason || "No reason was given.", actor, alertId });
    if (level === 0 && alertId) {
      const data = { status: "resolved", resolvedBy: actor, note: reason, expected: body.expected };
      await change.tx.alert.updateMany({ where: { id: alertId }, data });
      if (body.expected) change.announce("monitoring", BASELINES);
    }
  });

/** A misspelt name must not leave an operator believing that something was stopped. */
async function requireKnown(tx: Transaction, { environment, scope: { agent } }: Target): Promise<void> {
  if (environment && !(await tx.environment.findUnique({ where: { name: environment } }))) {
    throw new Problem("not_found", `There is no environment ${environment}.`);
  }
  if (agent && !(await tx.deployment.findFirst({ where: { agent, environment: environment ?? undefined } }))) {
    throw new Problem("not_found", `No agent ${agent} is published${environment ? ` in ${environment}` : ""}.`);
  }
}
