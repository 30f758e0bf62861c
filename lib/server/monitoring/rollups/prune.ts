import type { Services } from "@/lib/server/services";

/** Hours and their peaks outlast the finer counts. */
export const KEPT_DAYS = { fine: 8, hours: 400 };

export async function pruneRollups({ sql }: Services): Promise<void> {
  for (const table of ["rollups", "denial_rollups"]) {
    await sql(
      `DELETE FROM ${table}
       WHERE grain IN ('slice', 'minute') AND start < now() - $1::int * interval '1 day'
          OR grain IN ('hour', 'peak_slice', 'peak_minute') AND start < now() - $2::int * interval '1 day'`,
      [KEPT_DAYS.fine, KEPT_DAYS.hours],
    );
  }
  await sql(
    `DELETE FROM alerts WHERE status = 'resolved' AND last_seen_at < now() - $1::int * interval '1 day'
       AND NOT EXISTS (SELECT FROM restrictions WHERE alert_id = alerts.id)`,
    [KEPT_DAYS.hours],
  );
  await sql("DELETE FROM breaker_changes WHERE at < now() - $1::int * interval '1 day'", [KEPT_DAYS.hours]);
}

/** What is of use only for minutes. */
export async function pruneRecent({ sql }: Services): Promise<void> {
  await sql("DELETE FROM caller_rollups WHERE start < now() - interval '3 minutes'");
  await sql("DELETE FROM restrictions WHERE level = 0 AND changed_at < now() - interval '3 minutes'");
  await sql("DELETE FROM leases WHERE counts_until < now()");
}
