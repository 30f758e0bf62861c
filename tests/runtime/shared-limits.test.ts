import { readdirSync, rmSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { refusalOf } from "@/tests/support/actors";
import { useApi } from "@/tests/support/api";
import { temporaryFolder } from "@/tests/support/temporary-folder";
import { arrange, ORDER, until } from "./support";

const api = useApi();
const ran = () => "ran";
const REFUNDS = { refunds: { tools: ["refund"], sum: "amount", window: "24h", above: { medium: 500, deny: 2000 } } };

/** How many calls run before the first refusal. */
async function runUntilRefused(task, tool = "get_order", args = ORDER) {
  for (let count = 0; ; count++) {
    const answer = await task.call(tool, args, ran, { wait: 0 }).catch((error) => error);
    if (answer !== "ran") return count;
  }
}

const leases = (shop) => shop.relay.seen.filter(({ path }) => path.endsWith("/leases")).length;

test("racing runtimes never pass a limit, lease in blocks, and a restart forgets nothing", async () => {
  const shop = await arrange(api, { limits: { calls_per_day: 2000 }, breaker: "off" });
  const runtimes = await Promise.all([1, 2, 3].map(() => shop.start({}, { state: temporaryFolder() })));
  const counts = await Promise.all(runtimes.map(({ task }) => runUntilRefused(task)));
  await Promise.all(runtimes.map(({ gatehouse }) => gatehouse.close()));
  counts.push(await runUntilRefused((await shop.start()).task));
  expect(counts.reduce((sum, count) => sum + count)).toBe(2000);
  expect(leases(shop)).toBeLessThan(250);
});

test("each user has a count of their own", async () => {
  const shop = await arrange(api, { limits: { calls_per_minute: 3, per: "user" } });
  const gatehouse = await shop.open();
  for (const user of ["first", "second"]) {
    expect(await runUntilRefused(gatehouse.task({ agent: shop.agent, user }))).toBe(3);
  }
});

test("a count goes on through an outage and a restart, and the server hears of it after", async () => {
  const shop = await arrange(api, { limits: { calls_per_day: 6 } });
  const first = await shop.start();
  await first.task.call("get_order", ORDER, ran);
  shop.relay.cut();
  for (let call = 0; call < 2; call++) await first.task.call("get_order", ORDER, ran);
  const second = await shop.start({}, { passive: true });
  expect(await runUntilRefused(second.task)).toBe(3);

  shop.relay.down = false;
  expect(await runUntilRefused((await shop.start({}, { passive: true })).task)).toBe(0);
  expect(await runUntilRefused((await shop.start({}, { state: temporaryFolder() })).task)).toBe(0);
});

test("a limit holds after the state folder is wiped under a running process, also through an outage", async () => {
  const shop = await arrange(api, { limits: { calls_per_day: 40 }, breaker: "off" });
  const { task } = await shop.start();
  for (const name of readdirSync(shop.state)) rmSync(join(shop.state, name), { recursive: true });
  for (let call = 0; call < 10; call++) await task.call("get_order", ORDER, ran);
  shop.relay.cut();
  // The block that it holds counts as used, and calls draw on it first.
  expect(await runUntilRefused(task)).toBe(30);
  await expect(task.call("get_order", ORDER, ran)).rejects.toMatchObject({ code: "limited" });
});

test("a caller's count leaves the disk once its window has passed", async () => {
  const shop = await arrange(api, { limits: { calls_per_minute: 9, calls_per_day: 9, per: "user" } });
  const counts = () => shop.files().filter((file) => basename(file).startsWith("limit-"));
  const first = await shop.start({ user: "first" });
  await first.task.call("get_order", ORDER, ran);
  await first.gatehouse.close();
  const earlier = counts();
  const anHourAgo = new Date(Date.now() - 3_600_000);
  for (const file of earlier) utimesSync(file, anHourAgo, anHourAgo);
  await (await shop.start({ user: "second" })).task.call("get_order", ORDER, ran);
  await expect
    .poll(() => counts().filter((file) => earlier.includes(file)), { timeout: 3000 })
    .toEqual([expect.stringContaining("86400000")]);
});

test("short-lived processes share a limit exactly, at one request a call", async () => {
  const shop = await arrange(api, { limits: { calls_per_day: 3 } });
  await shop.open();
  const outcomes = [];
  for (let run = 0; run < 4; run++) {
    const { task, gatehouse } = await shop.start({}, { passive: true });
    outcomes.push(await task.authorize("get_order", ORDER).then(ran, ({ code }) => code));
    await gatehouse.close();
  }
  expect(outcomes).toEqual(["ran", "ran", "ran", "limited"]);
  expect(leases(shop)).toBe(4);
});

test("many small refunds are treated like one large one, and a refused one costs nothing", async () => {
  const shop = await arrange(api, { budgets: REFUNDS });
  const { task } = await shop.start();
  expect((await refusalOf(task.call("refund", { amount: 400 }, ran, { wait: 0 }))).code).toBe("pending");
  await shop.answer(await shop.pending(), "reject");
  const next = await shop.start();
  expect(await runUntilRefused(next.task, "refund", { amount: 50 })).toBe(10);

  const request = await shop.pending();
  expect(request.tier).toBe("medium");
  await shop.answer(request, "approve");
  expect(await next.task.call("refund", { amount: 50 }, ran)).toBe("ran");
  const refused = await refusalOf(next.task.call("refund", { amount: 1451 }, ran));
  expect(refused).toMatchObject({ code: "limited", decision: { rule: "budgets.refunds" } });
});

test("a budget that would count nothing can't be published", async () => {
  const shop = await arrange(api);
  for (const fault of [
    { sum: "amuont" },
    { tools: ["refnud"] },
    { tools: ["get_order"], sum: "order" },
    { above: {} },
  ]) {
    const budgets = { refunds: { ...REFUNDS.refunds, ...fault } };
    expect((await refusalOf(shop.publish({ budgets }))).code).toBe("invalid_policy");
  }
});

test("runtimes share a concurrency, and a busy one starves no other", async () => {
  const shop = await arrange(api, { limits: { concurrency: 1 }, breaker: "off" });
  const runtimes = await Promise.all([1, 2].map(() => shop.start()));
  const calls = [0, 0];
  let [running, most, isOver] = [0, 0, false];
  const loops = runtimes.map(async ({ task }, index) => {
    while (!isOver) {
      await task.call("get_order", ORDER, async () => {
        most = Math.max(most, ++running);
        await new Promise((resolve) => setTimeout(resolve, 5));
        running--;
        calls[index]++;
      });
    }
  });
  await until(() => Math.min(...calls) > 30);
  isOver = true;
  await Promise.all(loops);
  expect(most).toBe(1);
});

test.each([
  ["cost_per_task", 0.5, { cost: 0.5 }],
  ["network_bytes_per_task", "1KB", { networkBytes: 1024 }],
  ["time_per_task", "1h", {}],
])("%s ends a task's calls", async (limit, value, usage) => {
  const { task, gatehouse } = await (await arrange(api, { limits: { [limit]: value } })).start();
  await task.call("get_order", ORDER, ran);
  task.usage(usage);
  const later = gatehouse.restore({ ...task.save(), startedAt: Date.now() - 3_600_000 });
  expect((await refusalOf(later.call("get_order", ORDER, ran))).decision.rule).toBe(`limits.${limit}`);
});
