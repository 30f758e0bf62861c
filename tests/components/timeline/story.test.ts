import { expect, test } from "vitest";
import { notableRows, storyOf } from "@/components/timeline/story";

test("the notable rows are those that were stopped, held, failed or never allowed", () => {
  const events = [
    { id: "input", type: "input" },
    { id: "allowed", type: "decision", call_id: "1", outcome: "allow" },
    { id: "succeeded", type: "result", call_id: "1", status: "ok" },
    { id: "denied", type: "decision", call_id: "2", outcome: "deny" },
    { id: "observed", type: "decision", call_id: "3", outcome: "allow", observed: { outcome: "deny" } },
    { id: "failed", type: "result", call_id: "3", status: "error" },
    { id: "held", type: "decision", call_id: "4", outcome: "approval" },
    { id: "undecided", type: "result", call_id: "5", status: "ok" },
  ].map((event) => ({ ...event, tool: "refund", stream: "s", occurred_at: "2027-01-04T12:00:00Z" }));
  expect(notableRows(storyOf(events).rows).map(({ event }) => event.id)).toEqual([
    "denied",
    "observed",
    "failed",
    "held",
    "undecided",
  ]);
});
