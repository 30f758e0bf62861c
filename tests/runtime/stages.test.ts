import { expect, test } from "vitest";
import { readPolicy } from "@/lib/policy";
import { useApi } from "@/tests/support/api";
import { arrange, takes } from "./support";

const api = useApi();
const input = takes({ account: { type: "string" }, amount: { type: "number" } });
const tools = (tier) => ({
  quote: { input, tier: "low" },
  transfer: { input, tier, after: { tool: "quote", same: ["account", "amount"] } },
});
const ARGS = { account: "savings", amount: 20 };

test("a commit runs once, and only after its prepare call has succeeded, in the same task, with the same arguments", async () => {
  const scene = await arrange(api, { tools: tools("low") });
  const { gatehouse, task } = await scene.start();
  const transfer = (args, where = task) => where.call("transfer", args, () => "sent");
  const unprepared = /Call quote with the same account, amount first/;

  await expect(transfer(ARGS)).rejects.toThrow(unprepared);
  await expect(task.call("quote", ARGS, () => Promise.reject(new Error("no rate")))).rejects.toThrow("no rate");
  await expect(transfer(ARGS)).rejects.toThrow(unprepared);

  await task.call("quote", ARGS, () => "quoted");
  await expect(transfer({ ...ARGS, amount: 21 })).rejects.toThrow(unprepared);
  await expect(transfer(ARGS, gatehouse.task({ agent: scene.agent, requestId: task.requestId }))).rejects.toThrow(
    unprepared,
  );
  const twice = await Promise.allSettled([transfer(ARGS), transfer(ARGS)]);
  expect(twice).toMatchObject([{ value: "sent" }, { reason: { message: expect.stringMatching(unprepared) } }]);
  await task.call("quote", ARGS, () => "quoted");
  expect(await transfer(ARGS)).toBe("sent");
});

test("each stage keeps its own tier", async () => {
  const scene = await arrange(api, { tools: tools("medium") });
  const { task } = await scene.start();
  await task.call("quote", ARGS, () => "quoted");
  const sent = task.call("transfer", ARGS, () => "sent");
  await scene.answer(await scene.pending(), "approve");
  expect(await sent).toBe("sent");
  await expect(task.call("transfer", ARGS, () => "sent again")).rejects.toThrow(/Call quote/);
});

test("the server holds a caller with no runtime to the order too", async () => {
  const { agent, client } = await arrange(api, { tools: tools("low") });
  const decide = async (tool, args, request_id = agent) =>
    (await client("POST /api/v1/decide", { body: { agent, tool, args, request_id } })).outcome;

  expect(await decide("transfer", ARGS)).toBe("deny");
  await decide("quote", ARGS);
  expect(await decide("transfer", { ...ARGS, account: "other" })).toBe("deny");
  expect(await decide("transfer", ARGS, "another request")).toBe("deny");
  const racing = await Promise.all([1, 2, 3, 4].map(() => decide("transfer", ARGS)));
  expect(racing.sort()).toEqual(["allow", "deny", "deny", "deny"]);

  const call = (tool, attempt_id) => ({ agent, tool, args: ARGS, request_id: agent, attempt_id });
  const calls = [
    call("quote", "a"),
    call("quote", "a"),
    call("transfer", "b"),
    call("transfer", "b"),
    call("transfer", "c"),
  ];
  const { items } = await client("POST /api/v1/decide/batch", { body: { calls } });
  expect(items.map(({ outcome }) => outcome)).toEqual(["allow", "allow", "allow", "allow", "deny"]);
});

test("two approvals can't share one preparation", async () => {
  const loose = {
    ...tools("medium"),
    transfer: { input, tier: "medium", after: { tool: "quote", same: ["account"] } },
  };
  const { agent, client } = await arrange(api, { tools: loose });
  const decide = (tool, amount) =>
    client("POST /api/v1/decide", { body: { agent, tool, args: { ...ARGS, amount }, request_id: agent } });

  await decide("quote", 1);
  const ids = [(await decide("transfer", 1)).approval_id, (await decide("transfer", 2)).approval_id];
  await api.admin("POST /api/v1/approvals/decisions", { body: { ids, decision: "approve" } });
  const answers = await Promise.all([decide("transfer", 1), decide("transfer", 2)]);
  expect(answers.map(({ outcome }) => outcome).sort()).toEqual(["allow", "deny"]);
});

test.each([
  [{ tool: "qoute" }, /not "qoute".*Did you mean "quote"/],
  [{ tool: "transfer" }, /must follow another/],
  [{ tool: "quote", same: ["acount"] }, /not a top-level argument of both/],
])("after: %j is refused", (after, why) => {
  const { problems } = readPolicy({ agent: "a", tools: { ...tools("low"), transfer: { input, tier: "low", after } } });
  expect(`${problems[0].message} ${problems[0].remedy}`).toMatch(why);
});
