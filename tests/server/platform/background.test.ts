import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { startBackground } from "@/lib/server/platform/background";
import { startApi, useApi } from "@/tests/support/api";

const api = useApi();

test("across two replicas, a job runs once and only if its change commits, and a chore never overlaps itself", async ({
  onTestFinished,
}) => {
  const replica = await startApi({ database: api.database });
  const done = [];
  const chore = { runs: 0, running: 0, mostAtOnce: 0 };
  const feature = {
    routes: [],
    jobs: { count: async (_services, { n }) => void done.push(n) },
    chores: [
      {
        name: "slow",
        everySeconds: 0.001,
        async run() {
          chore.mostAtOnce = Math.max(chore.mostAtOnce, ++chore.running);
          await sleep(20);
          chore.running--;
          chore.runs++;
        },
      },
    ],
  };
  const draining = new AbortController();
  const stops = await Promise.all(
    [api, replica].map(({ services }) => startBackground({ ...services, draining: draining.signal }, [feature])),
  );
  onTestFinished(replica.close);

  const abandoned = api.services.change(async ({ enqueue }) => {
    await enqueue("count", { n: -1 });
    throw new Error("rolled back");
  });
  await expect(abandoned).rejects.toThrow("rolled back");
  const numbers = Array.from({ length: 20 }, (_, n) => n);
  await Promise.all(numbers.map((n) => api.services.change(({ enqueue }) => enqueue("count", { n }))));
  await vi.waitUntil(() => done.length >= numbers.length && chore.runs >= 10, 20_000);
  draining.abort();
  await Promise.all(stops.map((stop) => stop()));

  expect(done.sort((a, b) => a - b)).toEqual(numbers);
  expect(chore.mostAtOnce).toBe(1);
});

test("a change whose audit event can't be written is undone", async () => {
  await api.services.sql(
    "CREATE TRIGGER broken BEFORE INSERT ON events FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()",
  );
  const attempt = api.services.change(async ({ tx, recordAction }) => {
    await tx.environment.create({ data: { name: "unrecorded" } });
    recordAction({ email: "admin@example.com" }, "environment.create");
  });
  await expect(attempt).rejects.toThrow(/append-only/);
  expect(await api.services.db.environment.count({ where: { name: "unrecorded" } })).toBe(0);
});

test("more chores than the pool has connections all get their turn", async () => {
  const ran = new Set();
  const chores = Array.from({ length: 20 }, (_, n) => ({
    name: `chore ${n}`,
    everySeconds: 60,
    run: ({ sql }) => sql("SELECT").then(() => void ran.add(n)),
  }));
  const draining = new AbortController();
  setMaxListeners(0, draining.signal);
  const stop = await startBackground({ ...api.services, draining: draining.signal }, [{ routes: [], chores }]);
  await vi.waitUntil(() => ran.size === chores.length, 10_000).finally(() => draining.abort());
  await stop();
});
