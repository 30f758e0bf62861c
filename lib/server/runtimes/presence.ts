import { DAY_MS } from "@/lib/ledger/months";
import { groupCommit } from "@/lib/server/platform/group-commit";
import type { Handler } from "@/lib/server/platform/http/route";
import { perServer } from "@/lib/server/platform/per-server";
import type { Services } from "@/lib/server/services";

export const LISTED_FOR_MS = 7 * DAY_MS;
const REPORTED = ["name", "kind", "loaded", "controls_digest", "error", "signed_off", "last_seen_at"];

/** After a publish every runtime reports at once, so their reports share commits. */
const recorderOn = perServer(({ sql, bus }) =>
  groupCommit(async (reports: { key_id: string; id: string }[]) => {
    const latest = new Map(reports.map((report) => [`${report.key_id} ${report.id}`, report]));
    await sql(
      `INSERT INTO runtimes
       SELECT reported.* FROM json_populate_recordset(NULL::runtimes, $1::json) AS reported
       WHERE key_id IN (SELECT id FROM keys) ORDER BY key_id, id
       ON CONFLICT (key_id, id) DO UPDATE SET ${REPORTED.map((column) => `${column} = excluded.${column}`)}`,
      [JSON.stringify([...latest.values()])],
    );
    bus.announce("runtimes");
  }),
);

export const reportRuntime: Handler<"PUT /api/v1/runtimes/{id}"> = (services, { key, params, body }) => {
  const report = {
    key_id: key.id,
    id: params.id,
    name: body.name,
    kind: body.kind,
    loaded: Object.fromEntries(Object.entries(body.loaded).filter(([agent]) => key.agents.has(agent))),
    controls_digest: body.controls_digest,
    error: body.error,
    signed_off: body.signing_off,
    last_seen_at: new Date(),
  };
  return recorderOn(services)([report]);
};

/** A runtime's id is new at each start, so those that are no longer listed would pile up. */
export async function forgetRuntimes({ db }: Services): Promise<void> {
  await db.runtime.deleteMany({ where: { lastSeenAt: { lt: new Date(Date.now() - LISTED_FOR_MS) } } });
}
