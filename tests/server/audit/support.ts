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
