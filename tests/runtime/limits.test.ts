import { expect, test } from "vitest";
import { LoadedAgent } from "@/lib/runtime/bundle/agents";
import { Limiter } from "@/lib/runtime/limits/limiter";
import { SlidingCount } from "@/lib/runtime/limits/sliding-count";
import { refusalOf } from "@/tests/support/actors";
import { useApi } from "@/tests/support/api";
import { arrange, EMAIL, ORDER, takes } from "./support";

const api = useApi();
const ran = () => "ran";

test.each(["calls_per_task", "calls_per_minute", "calls_per_day"])(
  "%s cuts off a loop with the server down",
  async (limit) => {
    const shop = await arrange(api, { limits: { [limit]: 3 } });
    const { task } = await shop.start();
    shop.relay.cut();
    for (let call = 0; call < 3; call++) await task.call("get_order", ORDER, ran);
    const refused = await refusalOf(task.call("get_order", ORDER, ran));
    expect(refused).toMatchObject({ code: "limited", decision: { rule: `limits.${limit}` } });
  },
);

test("a task that has used its tokens makes no more calls", async () => {
  const { task } = await (await arrange(api, { limits: { tokens_per_task: 100 } })).start();
  task.usage({ tokens: 60 });
  await task.call("get_order", ORDER, (_, { report }) => report({ tokens: 40 }));
  expect((await refusalOf(task.call("get_order", ORDER, ran))).reason).toMatch(/100 tokens/);
});

test("calls over the concurrency take turns, and one that waits for an approver holds no place", async () => {
  const shop = await arrange(api, {
    limits: { concurrency: 2 },
    tools: { quick: { input: takes({}), tier: "low", timeout: "20ms" } },
  });
  const { task } = await shop.start();
  const sending = task.call("send_email", EMAIL, ran);
  const request = await shop.pending();
  let running = 0;
  const run = async () => {
    const together = ++running;
    await new Promise(setImmediate);
    running--;
    return together;
  };
  expect(Math.max(...(await Promise.all(Array.from({ length: 10 }, () => task.call("get_order", ORDER, run)))))).toBe(
    2,
  );
  const nested = () => task.call("get_order", ORDER, () => refusalOf(task.call("quick", {}, ran)));
  expect(await task.call("get_order", ORDER, nested)).toMatchObject({ code: "limited" });
  await shop.answer(request, "approve");
  expect(await sending).toBe("ran");
});

test("the breaker's first level lets its offender run one call at a time, and leaves the others alone", () => {
  const agent = new LoadedAgent({ name: "shop", version: 1, digest: "", document: '{"agent":"shop","limits":"off"}' });
  const restriction = { level: 1, scope: { user: "offender" }, reason: "" };
  const limiter = new Limiter({});
  const enter = (user) =>
    limiter.enter({
      agent,
      caller: { agent: "shop", user },
      restriction: user === "offender" ? restriction : undefined,
    });
  expect(enter("other")).toBeDefined();
  const release = enter("offender");
  expect([enter("offender"), enter("other")]).toEqual([undefined, expect.any(Function)]);
  release();
  expect(enter("offender")).toBeDefined();
});

test("a count forgets only what is older than its span", () => {
  const count = new SlidingCount(60_000);
  for (const time of [999, 30_000]) count.add(time);
  expect([60_998, 61_000, 91_000].map((time) => count.total(time))).toEqual([2, 1, 0]);
});
