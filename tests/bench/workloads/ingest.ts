import { randomUUID } from "node:crypto";
import { chain, lockStream } from "@/lib/server/audit/event-store";
import { inTransaction, sqlOn } from "@/lib/server/platform/database";
import { AGENTS, eventsFrom } from "@/tests/bench/audit/events";
import { entriesOf, OWNER, poolOf, rawCopy } from "@/tests/bench/audit/store";
import { alternate, millisecondsOf } from "@/tests/bench/support/measure";
import { startGatehouse } from "@/tests/bench/support/programs";
import { heading, reportRates } from "@/tests/bench/support/report";

const CLIENTS = 4;
const BATCH = 1000;
const BATCHES = Number(process.env.BENCH_BATCHES ?? 10);

/** Each client sends its own batches one after another. They are made before the clock starts. */
async function eventsPerSecond(prepare, send) {
  const clients = [];
  for (let client = 0; client < CLIENTS; client++) {
    clients.push(await prepare(Array.from({ length: BATCHES }, () => eventsFrom(Date.now() - BATCH, BATCH))));
  }
  const sendAll = async (batches) => {
    for (const batch of batches) await send(batch);
  };
  return (CLIENTS * BATCHES * BATCH * 1000) / (await millisecondsOf(() => Promise.all(clients.map(sendAll))));
}

export default async function run() {
  heading(`Durable ingest: ${CLIENTS} clients, batches of ${BATCH} events`);
  const server = await startGatehouse();
  const { client } = await server.runtimeKey(AGENTS);
  const pool = poolOf(server);

  function asBodies(batches) {
    const stream = randomUUID();
    let seq = 0;
    return batches.map((events) =>
      Buffer.from(JSON.stringify({ stream, events: events.map((event) => ({ ...event, seq: ++seq })) })),
    );
  }
  async function push(body) {
    const { accepted } = await (await client.raw("POST /api/v1/events", { body })).json();
    if (accepted !== BATCH) throw new Error(`Only ${accepted} events of a batch were stored.`);
  }

  async function asRows(batches) {
    let head = await lockStream(sqlOn(pool), randomUUID(), OWNER, new Date());
    return batches.map((events) => {
      const { to, rows } = chain(head, entriesOf(events, head.seq), new Date());
      head = { ...head, ...to };
      return Buffer.from(rows);
    });
  }

  const figures = await alternate({
    Gatehouse: () => eventsPerSecond(asBodies, push),
    "raw COPY": () =>
      eventsPerSecond(asRows, (rows) => inTransaction(pool, (_, connection) => rawCopy(connection, rows))),
  });
  reportRates(figures, "events/s", ["raw COPY"], 0.35);
}
