import type { Completeness } from "@/lib/contracts/audit-review";
import { eventId } from "@/lib/ledger/chain";
import { DAY_MS } from "@/lib/ledger/months";
import type { Handler } from "@/lib/server/platform/http/route";
import { readRuntimes, runtimesThatAre } from "@/lib/server/runtimes/read-runtimes";
import type { Services } from "@/lib/server/services";
import { pairCalls } from "./pair-calls";

const MOST_LISTED = 50;
const CATCH_UP_MS = 2000;

export const readCompleteness: Handler<"GET /api/v1/audit/completeness"> = async (services, { query }) => {
  const now = Date.now();
  const since = new Date(now - query.days * DAY_MS);
  await pairCalls(services, CATCH_UP_MS);
  const where = { ...runtimesThatAre("silent"), AND: { lastSeenAt: { gte: since } } };
  const silent = await readRuntimes(services, where, MOST_LISTED);
  return {
    gaps: await gaps(services, since),
    silent_runtimes: {
      count: await services.db.runtime.count({ where }),
      items: silent.map(({ id, name, agents, last_seen_at }) => ({ id, name, agents, last_seen_at })),
    },
    without_decision: await unpaired(services, "decision", since, new Date()),
    without_result: await unpaired(services, "result", since, new Date(now - query.grace * 1000)),
    refused_events: await services.db.event.count({ where: { type: "tombstone", occurredAt: { gte: since } } }),
  };
};

async function gaps({ db, sql }: Services, since: Date): Promise<Completeness["gaps"]> {
  const where = { seq: { gt: db.stream.fields.position }, receivedAt: { gte: since } };
  const items: Completeness["gaps"]["items"] = [];
  for (const head of await db.stream.findMany({ where, orderBy: { receivedAt: "desc" }, take: MOST_LISTED })) {
    // Numbers up to the first stored position have either arrived in order or gone with retention.
    const ranges = await sql<{ from: number; to: number }>(
      `SELECT (before + 1)::float8 AS "from", (seq - 1)::float8 AS "to"
       FROM (SELECT seq, lag(seq, 1, (SELECT min(position) - 1 FROM events WHERE stream = $1)) OVER (ORDER BY seq) AS before
             FROM events WHERE stream = $1) numbers
       WHERE seq > before + 1 ORDER BY seq LIMIT 10`,
      [head.id],
    );
    const { id: stream, environment, agents, receivedAt } = head;
    const missing = Number(head.seq - head.position);
    items.push({ stream, environment, agents, missing, ranges, last_event_at: receivedAt.toISOString() });
  }
  return { count: await db.stream.count({ where }), items };
}

async function unpaired({ db }: Services, lacks: string, since: Date, until: Date) {
  const where = { lacks, occurredAt: { gte: since, lte: until } };
  const rows = await db.unpairedCall.findMany({ where, orderBy: { occurredAt: "desc" }, take: MOST_LISTED });
  const items = rows.map(({ stream, position, requestId, agent, tool, occurredAt }) => ({
    event: eventId({ stream, position: Number(position) }),
    request_id: requestId,
    agent,
    tool,
    occurred_at: occurredAt.toISOString(),
  }));
  return { count: await db.unpairedCall.count({ where }), items };
}
