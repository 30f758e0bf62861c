import { firstMonthKept, isExpired } from "@/lib/ledger/months";
import type { Sql, Transaction } from "@/lib/server/platform/database";
import type { Handler } from "@/lib/server/platform/http/route";
import type { Services } from "@/lib/server/services";
import { lastCheckpoint, sealLog, sealRetention } from "./checkpoints";

interface Partition {
  name: string;
  month: string;
  bytes: number;
  /** Null once it is detached. */
  detaching: boolean | null;
}

function partitions(sql: Sql): Promise<Partition[]> {
  return sql(
    `SELECT relname AS name, replace(right(relname, 7), '_', '-') AS month,
            coalesce(pg_total_relation_size(oid), 0)::float8 AS bytes, inhdetachpending AS detaching
     FROM pg_class LEFT JOIN pg_inherits ON inhrelid = oid
     WHERE relkind = 'r' AND relname ~ '^events_[0-9]{4}_[0-9]{2}$' AND pg_table_is_visible(oid) ORDER BY relname`,
  );
}

export const readStatus: Handler<"GET /api/v1/audit/status"> = async ({ db, sql, signer }) => {
  const last = await lastCheckpoint(db, signer.fingerprint);
  return {
    fingerprint: signer.fingerprint,
    checkpoint: last ? { number: last.number, time: last.sealedAt.toISOString() } : null,
    retention_days: last?.retention_days ?? null,
    expired_before: last?.expired_before ?? null,
    months: (await partitions(sql)).map(({ month, bytes }) => ({ month, bytes })),
  };
};

export const setRetention: Handler<"PUT /api/v1/audit/retention"> = (services, { person, body }) =>
  services.change(async (change) => {
    await sealRetention(services, change, { retention_days: body.days });
    change.recordAction(person, "audit.retention", { detail: body });
    change.announce("settings");
  });

/** Says in a checkpoint which months go, and only then drops them. A run that was cut short is finished by the next. */
export async function expireOldMonths(services: Services): Promise<void> {
  const { db, sql, signer } = services;
  const last = await lastCheckpoint(db, signer.fingerprint);
  const stored = await partitions(sql);
  let expiredBefore = last?.expired_before ?? null;

  const firstKept = firstMonthKept(last?.retention_days ?? null);
  const due = stored.filter((partition) => isExpired(partition, firstKept) && !isExpired(partition, expiredBefore));
  if (due.length > 0) {
    await sealLog(services);
    await services.change(async (change) => {
      await sealRetention(services, change, { expired_before: firstKept });
      change.record({ type: "admin", action: "audit.expire", detail: { months: due.map(({ month }) => month) } });
      change.announce("settings");
    });
    expiredBefore = firstKept;
  }

  for (const { name, detaching } of stored.filter((partition) => isExpired(partition, expiredBefore))) {
    // Dropping it while it is attached would stall every insert.
    if (detaching !== null)
      await sql(`ALTER TABLE events DETACH PARTITION ${name} ${detaching ? "FINALIZE" : "CONCURRENTLY"}`);
    await sql(`DROP TABLE ${name}`);
  }
  if (expiredBefore) await forgetBefore(db, new Date(`${expiredBefore}-01`));
}

/** What is settled goes with its events: an approval, for one, holds a copy of the call's arguments. */
async function forgetBefore(db: Transaction, lt: Date): Promise<void> {
  await db.unpairedCall.deleteMany({ where: { occurredAt: { lt } } });
  await db.approval.deleteMany({ where: { closedAt: { lt } } });
  await db.taskReview.deleteMany({ where: { decidedAt: { lt } } });
  await db.rollback.deleteMany({ where: { status: { not: "asked" }, changedAt: { lt } } });
  await db.spentPreparation.deleteMany({ where: { spentAt: { lt } } });
}
