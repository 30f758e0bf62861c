import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { finished } from "node:stream/promises";
import pg from "pg";
import { from as copyFrom } from "pg-copy-streams";
import { DAY_MS } from "@/lib/ledger/months";
import { COPY_EVENTS, chain, copyEvents, entryOf, lockStream } from "@/lib/server/audit/event-store";
import { inTransaction, sqlOn } from "@/lib/server/platform/database";
import { clusterUrl } from "@/lib/server/platform/postgres/cluster-folder";
import { afterwards } from "@/tests/bench/support/programs";
import { postgresOf } from "@/tests/support/processes";
import { AGENTS, eventsFrom } from "./events";

export const OWNER = { environment: "production", agents: AGENTS };

export function poolOf({ dataFolder }) {
  const connectionString = clusterUrl(join(dataFolder, "postgres"), postgresOf(dataFolder).socketFolder);
  const pool = new pg.Pool({ connectionString });
  afterwards(() => pool.end());
  return pool;
}

export const rawCopy = (client, rows) => finished(client.query(copyFrom(COPY_EVENTS)).end(rows));

export const entriesOf = (events, seq) => events.map((event, index) => entryOf(event, seq + index + 1, event.time));

/** Stores a sound log of `count` events, spread over the last 60 days. Gives some of its request ids. */
export async function seedLog(pool, count, batch = 5000) {
  const streams = Array.from({ length: 50 }, () => randomUUID());
  const requestIds = [];
  for (let stored = 0; stored < count; stored += batch) {
    const now = new Date(Date.now() - 1000 - 60 * DAY_MS * (1 - (stored + batch) / count));
    const events = eventsFrom(now.getTime() - batch, batch);
    requestIds.push(events[0].request_id, events[batch / 2].request_id);
    await inTransaction(pool, async (sql, client) => {
      const head = await lockStream(sql, streams[(stored / batch) % streams.length], OWNER, now);
      await copyEvents(client, chain(head, entriesOf(events, head.seq), now));
    });
  }
  await sqlOn(pool)("VACUUM ANALYZE");
  return requestIds;
}
