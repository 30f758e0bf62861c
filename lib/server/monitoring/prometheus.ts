import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { respond } from "@/lib/server/platform/http/respond";
import type { Handler } from "@/lib/server/platform/http/route";
import { perServer } from "@/lib/server/platform/per-server";
import { countConnected } from "@/lib/server/runtimes/read-runtimes";
import type { Services } from "@/lib/server/services";

/** Anyone may ask, so the database is read this often at most. */
const READ_EVERY_MS = 5000;

const FROM_DATABASE = {
  approvals_pending: [
    "Requests that wait for an approver.",
    "count(*) FROM approvals WHERE status = 'pending' AND expires_at > now()",
  ],
  alerts_unresolved: ["Alerts that are open or acknowledged.", "count(*) FROM alerts WHERE status <> 'resolved'"],
  breaker_restrictions: ["Restrictions in force.", "count(*) FROM restrictions WHERE level > 0"],
  rollup_lag_seconds: [
    "The age of the oldest event that the breaker has not seen.",
    `date_part('epoch', now() - received_at) FROM events
     WHERE txn >= coalesce((SELECT txn FROM rollup_cursor), 0) ORDER BY txn LIMIT 1`,
  ],
} as const;

let processMetrics: Registry | undefined;

/** No label holds a name from an agent, a person or a policy: the route needs no key. */
const metricsOn = perServer((services) => {
  const registry = new Registry();
  const described = (name: string, help: string) => ({ name: `gatehouse_${name}`, help, registers: [registry] });
  const gauge = (name: string, help: string) => new Gauge(described(name, help));
  const requests = new Counter({
    ...described("http_requests_total", "Requests answered."),
    labelNames: ["route", "status"],
  });
  const durations = new Histogram({
    ...described("http_request_duration_seconds", "The time to answer, with any long poll's wait."),
    labelNames: ["route"],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60],
  });
  const pool = new Gauge({ ...described("database_connections", "This replica's pool."), labelNames: ["state"] });
  const up = gauge("database_up", "Whether the database answered.");
  const connected = gauge("runtimes_connected", "Runtimes that have reported lately.");
  const stored = Object.entries(FROM_DATABASE).map(([name, [help, query]]) => ({ metric: gauge(name, help), query }));

  let readAt = 0;
  async function read(): Promise<void> {
    const { totalCount, idleCount, waitingCount } = services.pool;
    pool.set({ state: "busy" }, totalCount - idleCount);
    pool.set({ state: "idle" }, idleCount);
    pool.set({ state: "waiting" }, waitingCount);
    if (Date.now() - readAt < READ_EVERY_MS) return;
    readAt = Date.now();
    try {
      const [row] = await services.sql<{ figures: (number | null)[] }>(
        `SELECT ARRAY[${stored.map(({ query }) => `(SELECT ${query})::float8`)}] AS figures`,
      );
      for (const [index, { metric }] of stored.entries()) metric.set(row?.figures[index] ?? 0);
      connected.set(await countConnected(services));
      up.set(1);
    } catch {
      up.set(0);
    }
  }
  return { registry, requests, durations, read };
});

export function countRequest(services: Services, route: string, status: number, startedAt: number): void {
  const { requests, durations } = metricsOn(services);
  requests.inc({ route, status });
  durations.observe({ route }, (performance.now() - startedAt) / 1000);
}

export const serveMetrics: Handler<"GET /metrics"> = async (services, { http }) => {
  if (!processMetrics) {
    processMetrics = new Registry();
    collectDefaultMetrics({ register: processMetrics });
  }
  const { registry, read } = metricsOn(services);
  await read();
  const text = await Registry.merge([registry, processMetrics]).metrics();
  return respond(http, 200, text, { "content-type": registry.contentType });
};
