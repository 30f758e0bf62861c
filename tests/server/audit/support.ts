import { randomUUID } from "node:crypto";
import { shopPolicy } from "@/tests/support/policies";

/** A writer with a stream of its own, which numbers what it pushes unless an event brings its number. */
export async function writerFor(api, agent = "shop") {
  await api.publish(shopPolicy(agent));
  const { client, key } = await api.runtimeKey([agent]);
  const stream = randomUUID();
  const request_id = `request-${randomUUID()}`;
  let seq = 0;
  const event = (fields) => ({
    seq: fields.seq ?? ++seq,
    type: "note",
    time: new Date().toISOString(),
    agent,
    request_id,
    ...fields,
  });
  const send = (events, more = {}) => client("POST /api/v1/events", { body: { stream, events, ...more } });
  const read = async (id = request_id) =>
    (await api.admin("GET /api/v1/requests/{request_id}", { params: { request_id: id } })).events;
  return { client, key, stream, request_id, event, send, read, push: (...events) => send(events.map(event)) };
}

export const notes = (count) => Array.from({ length: count }, (_, index) => ({ text: `note ${index + 1}` }));

/** What someone with the run of the database can do: the triggers don't stop them. */
export function tamper(api, statements) {
  const whileNotSealing = "SELECT pg_advisory_xact_lock(hashtextextended('checkpoints', 0))";
  return api.services.sql(`${whileNotSealing}; SET LOCAL session_replication_role = replica; ${statements}`);
}

export async function exported(api, query = {}) {
  return (await api.admin.raw("GET /api/v1/audit/export", { query })).text();
}

export const verified = (api, body = {}) => api.admin("POST /api/v1/audit/verification", { body });
