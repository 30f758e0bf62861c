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

test("a commit runs only after its prepare call has succeeded, in the same task, with the same arguments", async () => {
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
  expect(await transfer(ARGS)).toBe("sent");
});

test("each stage keeps its own tier", async () => {
  const scene = await arrange(api, { tools: tools("medium") });
  const { task } = await scene.start();
  await task.call("quote", ARGS, () => "quoted");
  const sent = task.call("transfer", ARGS, () => "sent");
  await scene.answer(await scene.pending(), "approve");
  expect(await sent).toBe("sent");
});

test("the server holds a caller with no runtime to the order too", async () => {
  const { agent, client } = await arrange(api, { tools: tools("low") });
  const decide = async (tool, args, request_id = agent) =>
    (await client("POST /api/v1/decide", { body: { agent, tool, args, request_id } })).outcome;

  expect(await decide("transfer", ARGS)).toBe("deny");
  await decide("quote", ARGS);
  expect(await decide("transfer", { ...ARGS, account: "other" })).toBe("deny");
  expect(await decide("transfer", ARGS, "another request")).toBe("deny");
  expect(await decide("transfer", ARGS)).toBe("allow");
});

test.each([
  [{ tool: "qoute" }, /not "qoute".*Did you mean "quote"/],
  [{ tool: "transfer" }, /must follow another/],
  [{ tool: "quote", same: ["acount"] }, /not a top-level argument of both/],
])("after: %j is refused", (after, why) => {
  const { problems } = readPolicy({ agent: "a", tools: { ...tools("low"), transfer: { input, tier: "low", after } } });
  expect(`${problems[0].message} ${problems[0].remedy}`).toMatch(why);
});
