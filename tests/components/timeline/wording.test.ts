import { expect, test } from "vitest";
import { gistOf, kindOf, subjectOf } from "@/components/timeline/wording";

test.each([
  [{ type: "result", excerpt: '{"content":[{"type":"text","text":"Two\\nlines"}]}' }, "Two lines"],
  [{ type: "result", excerpt: '{"content":[],"status":"shipped"}' }, "content: [], status: shipped"],
  [
    { type: "admin", detail: { roles: ["admin", "auditor"], groups: [], keys: [{}] } },
    "Roles: admin, auditor, Keys: 1 item",
  ],
  [{ type: "admin", detail: { event: "stream:5", alert_id: "7", false_alarm: true } }, "False alarm: yes"],
  [{ type: "admin", action: "audit.verify", detail: { ok: false, events: 1200 } }, "Not intact · 1,200 events"],
  [{ type: "filter", rule: "phone", detail: { direction: "out" } }, "Phone numbers in the arguments"],
  [
    { type: "decision", outcome: "deny", args: { path: ".env" }, reason: "It is denied." },
    "path: .env · It is denied.",
  ],
  [{ type: "approval", actor: "a@example.com", detail: { approvals: 1, quorum: 1 } }, "a@example.com"],
  [
    { type: "approval", actor: "a@example.com", detail: { approvals: 1, quorum: 2 } },
    "a@example.com · 1 of 2 approvals",
  ],
])("an event in one line (%#)", (event, gist) => expect(gistOf(event)).toBe(gist));

test("a refused sign-in does not read as a sign-in", () => {
  expect(kindOf({ type: "admin", action: "session.start", status: "refused" }).label).toBe("Tried to sign in");
});

test("an admin's action names whom it was done to", () => {
  expect(subjectOf({ type: "admin", action: "person.invite", user: "a@example.com" })).toBe("a@example.com");
});
