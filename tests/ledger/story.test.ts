import { expect, test } from "vitest";
import { callsOf } from "@/lib/ledger/calls";
import { inCausalOrder } from "@/lib/ledger/causal-order";
import { comparePlans } from "@/lib/ledger/plan";

const stored = (events) =>
  events.map(({ at = 0, ...fields }, index) => ({
    id: String(index),
    stream: "runtime",
    seq: index,
    task_id: "task",
    occurred_at: new Date(at).toISOString(),
    ...fields,
  }));
const decision = (call_id, outcome, more = {}) => ({ type: "decision", tool: call_id, call_id, outcome, ...more });
const states = (events) => [...new Set(callsOf(stored(events)).values())].map(({ state, lacks }) => [state, lacks]);

test("a call's stages keep their order though the runtime's clock is behind and its events come late", () => {
  const call = { approval_id: "approval", step: 2 };
  const events = stored([
    { type: "input", step: 1, at: 10 },
    decision("pay", "approval", { ...call, stream: "server/a", at: 1000 }),
    { type: "approval", status: "approved", ...call, stream: "server/b", at: 900 },
    decision("pay", "allow", { ...call, stream: "server/a", at: 1100 }),
    { type: "result", call_id: "pay", ...call, at: 20 },
    { type: "output", step: 3, at: 5 },
  ]);
  expect(inCausalOrder(events.toReversed())).toEqual(events);
});

test("each call's state follows its last event", () => {
  expect(
    states([
      decision("a", "allow"),
      { type: "result", call_id: "a", status: "timeout" },
      decision("b", "approval", { approval_id: "1" }),
      decision("c", "approval", { approval_id: "2" }),
      { type: "approval", tool: "c", approval_id: "2", status: "rejected" },
      decision("d", "allow"),
      decision("e", "deny"),
      { type: "result", call_id: "e" },
    ]),
  ).toEqual([
    ["failed", undefined],
    ["waiting", undefined],
    ["denied", undefined],
    ["allowed", "result"],
    ["succeeded", "decision"],
  ]);
});

test("a client of /decide owes no result, and one that it does report finds its decision by the tool", () => {
  expect(states([decision("a", "allow", { stream: "server/a" })])).toEqual([["allowed", undefined]]);
  const nameless = decision(undefined, "allow", { tool: "read", stream: "server/a" });
  expect(states([nameless, { type: "result", tool: "read" }])).toEqual([["succeeded", undefined]]);
});

test("calls are held to their task's latest plan", () => {
  const plan = (...tools) => ({ type: "plan", steps: tools.map((tool) => ({ tool })) });
  const call = (tool, id, more) => decision(id, "allow", { tool, ...more });
  const events = stored([
    call("early", "0"),
    plan("read", "read", "mail"),
    ...["1", "2", "3"].map((id) => call("read", id)),
    call("wipe", "4"),
    call("other", "5", { task_id: "another" }),
    plan("wipe"),
    call("wipe", "6"),
  ]);
  const outcomes = comparePlans(events, callsOf(events));
  expect(outcomes.map(({ steps }) => steps.map(({ calls }) => calls.length))).toEqual([[1, 2, 0], [1]]);
  expect(outcomes.map(({ unplanned }) => unplanned.map(({ tool }) => tool))).toEqual([["wipe"], []]);
});
