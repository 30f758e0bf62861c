import { expect, test, vi } from "vitest";
import { useApi } from "@/tests/support/api";
import { writerFor } from "./support";

const api = useApi();
const read = (grace = 0) => api.admin("GET /api/v1/audit/completeness", { query: { grace } });
const allowed = (call_id) => ({ type: "decision", outcome: "allow", tool: `tool-${call_id}`, call_id });
const ran = (call_id) => ({ type: "result", tool: `tool-${call_id}`, call_id });

/** It follows the feed, which another database's transaction can hold back for a moment. */
const expectUnpaired = (withoutDecision, withoutResult) =>
  vi.waitFor(async () => {
    const { without_decision, without_result } = await read();
    const tools = ({ items }) => items.map(({ tool }) => tool).sort();
    expect([tools(without_decision), tools(without_result)]).toEqual([withoutDecision, withoutResult]);
  }, 20_000);

test("calls that lack a decision or a result are listed until it arrives", async () => {
  const writer = await writerFor(api);
  const decide = (more) =>
    writer.client("POST /api/v1/decide", {
      body: { agent: "shop", tool: "refund", args: { amount: 5 }, request_id: writer.request_id, ...more },
    });
  await decide({ request_id: "only-decides", attempt_id: "a" });
  await decide({});
  await writer.push(
    { type: "result", tool: "refund" },
    { type: "result", tool: "refund", call_id: "own-id" },
    allowed("whole"),
    ran("whole"),
    allowed("slow"),
    ran("early"),
    { ...allowed("forbidden"), outcome: "deny" },
    ran("forbidden"),
    allowed("called-off"),
    { ...allowed("called-off"), outcome: "deny" },
    { type: "result", tool: "nameless" },
  );
  await decide({ tool: "get_order", args: { order: "1" }, attempt_id: "b" });
  await expectUnpaired(["nameless", "tool-early", "tool-forbidden"], ["get_order", "tool-slow"]);
  expect((await read(600)).without_result.count).toBe(0);

  await writer.push(ran("slow"), allowed("early"), { type: "result", tool: "get_order", call_id: "b" });
  await expectUnpaired(["nameless", "tool-forbidden"], []);
});

test("a gap is shown until it is filled, and a refused event is no gap", async () => {
  const writer = await writerFor(api);
  await writer.push({ seq: 2 }, { seq: 3, time: "never" }, { seq: 7 });
  const ranges = [
    { from: 1, to: 1 },
    { from: 4, to: 6 },
  ];
  expect(await read()).toMatchObject({
    gaps: { items: [{ stream: writer.stream, missing: 4, ranges }] },
    refused_events: 1,
  });
  await writer.push(...[1, 4, 5, 6].map((seq) => ({ seq })));
  expect((await read()).gaps.count).toBe(0);
});

test("a runtime that falls silent is shown, and one that signed off is not", async () => {
  const { client } = await writerFor(api);
  for (const id of ["crashed", "polite"]) {
    const body = { name: id, kind: "sdk", loaded: {}, signing_off: id === "polite" };
    await client("PUT /api/v1/runtimes/{id}", { params: { id }, body });
  }
  expect((await read()).silent_runtimes.count).toBe(0);
  await api.services.sql("UPDATE runtimes SET last_seen_at = now() - interval '10 minutes'");
  expect((await read()).silent_runtimes).toMatchObject({ count: 1, items: [{ id: "crashed", agents: ["shop"] }] });
});
