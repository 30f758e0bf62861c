import { randomUUID } from "node:crypto";
import { vi } from "vitest";
import { shopPolicy } from "@/tests/support/policies";

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;
export const until = (condition) => vi.waitUntil(condition, { timeout: 40_000, interval: 100 });

/** A new agent, and a way to push its events as a runtime would. */
export async function watched(api, overrides = {}) {
  const agent = `shop-${randomUUID().slice(0, 8)}`;
  const policy = shopPolicy(agent, overrides);
  await api.publish({ ...policy, tools: { ...shopPolicy(agent).tools, ...overrides.tools } });
  const { client } = await api.runtimeKey([agent]);
  const [stream, request_id] = [randomUUID(), randomUUID()];
  let seq = 0;
  const send = async (events) => {
    const numbered = events.map(({ ago = 0, ...fields }) => ({
      seq: ++seq,
      time: new Date(Date.now() - ago).toISOString(),
      type: "decision",
      tool: "get_order",
      outcome: "allow",
      agent,
      request_id,
      ...fields,
    }));
    while (numbered.length > 0)
      await client("POST /api/v1/events", { body: { stream, events: numbered.splice(0, 1000) } });
  };
  const dashboard = (range = "1h") => api.admin("GET /api/v1/monitoring", { query: { agent, range } });
  return {
    agent,
    request_id,
    send,
    dashboard,
    push: (count, fields = {}) => send(Array(count).fill(fields)),
    /** Nine days at a few calls an hour, which ends the learning. */
    history: () => send(Array.from({ length: 1500 }, (_, index) => ({ ago: 3 * HOUR + (index * 9 * DAY) / 1500 }))),
    /** Resolves once the detector has judged all that was pushed. */
    async judged() {
      for (const mark of [randomUUID(), randomUUID()]) {
        await send([{ tool: mark, ago: 60 * DAY }]);
        await until(() => api.services.db.firstUse.findFirst({ where: { name: mark } }));
      }
    },
    restrictions: async () =>
      (await api.admin("GET /api/v1/controls")).items.filter(({ scope }) => scope.agent === agent),
    alerts: async () => (await api.admin("GET /api/v1/alerts", { query: { agent } })).items,
  };
}
