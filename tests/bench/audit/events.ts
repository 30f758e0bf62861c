import { randomUUID } from "node:crypto";
import { seeded } from "@/tests/bench/support/random";

export const AGENTS = Array.from({ length: 20 }, (_, index) => `agent-${index}`);
export const TOOLS = Array.from({ length: 60 }, (_, index) => `tool_${index}`);
const DIGEST = "5f2b".repeat(16);
const random = seeded("audit events");

/** The 20 events of one request, as the SDK writes them: input, nine calls with their results, and output. */
function requestAt(time) {
  const task = {
    time,
    request_id: randomUUID(),
    task_id: randomUUID(),
    agent: random.pick(AGENTS),
    environment: "production",
    runtime: "3d1c8a52-6f0b-4c57-9e44-0b7a1f2d9c63",
    tenant: `tenant-${random.below(200)}`,
    user: `user-${random.below(5000)}`,
  };
  const calls = Array.from({ length: 9 }, (_, step) => {
    const call = { ...task, step, call_id: randomUUID(), tool: random.pick(TOOLS), version: 3, digest: DIGEST };
    const args = { order: `A-${random.below(900)}`, note: "The parcel arrived damaged" };
    const decision = { ...call, type: "decision", args, args_digest: DIGEST, rule: `tools.${call.tool}` };
    if (random.below(50) === 0) {
      const denial = { ...decision, outcome: "deny", tier: "deny", reason: "The amount is above the limit." };
      return [denial, { ...task, type: "note", text: "Trying another way" }];
    }
    return [
      { ...decision, outcome: "allow", tier: "low", reason: "The policy allows this tool." },
      { ...call, type: "result", tier: "low", status: "ok", excerpt: '{"status":"shipped"}', duration_ms: 12.5 },
    ];
  });
  const input = { ...task, type: "input", text: "Where is my order, and can I have a refund?" };
  return [input, ...calls.flat(), { ...task, type: "output", text: "It ships tomorrow." }];
}

/** `count` events, a multiple of 20, with a request each millisecond from `start`. */
export function eventsFrom(start, count) {
  return Array.from({ length: count / 20 }, (_, index) => requestAt(new Date(start + index).toISOString())).flat();
}
