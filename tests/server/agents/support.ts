import { randomUUID } from "node:crypto";

export const DAY = 86_400_000;

export const freshName = () => `agent-${randomUUID().slice(0, 8)}`;

/** Pushes decisions to the log as a runtime would, each `daysAgo` old. */
export async function recordCalls(api, agent, calls, environment = "production") {
  const { client } = await api.runtimeKey([agent], environment);
  const stream = randomUUID();
  const events = calls.map(({ daysAgo = 0, ...call }, index) => ({
    seq: index + 1,
    type: "decision",
    time: new Date(Date.now() - daysAgo * DAY).toISOString(),
    request_id: `request-${index}`,
    outcome: "allow",
    tier: "low",
    agent,
    ...call,
  }));
  for (let start = 0; start < events.length; start += 500) {
    await client("POST /api/v1/events", { body: { stream, events: events.slice(start, start + 500) } });
  }
}

export const readDraft = (client, agent, environment = "production") =>
  client("GET /api/v1/drafts/{environment}/{agent}", { params: { environment, agent } });

export const saveDraft = (client, { environment, agent, revision }, source) =>
  client("PUT /api/v1/drafts/{environment}/{agent}", { params: { environment, agent }, body: { source, revision } });

export async function actionsOf(api, agent) {
  const rows = await api.services.db.event.findMany({ where: { type: "admin", agent }, orderBy: { position: "asc" } });
  return rows.map(({ body }) => JSON.parse(body));
}
