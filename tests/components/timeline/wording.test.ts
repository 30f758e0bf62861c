import { expect, test } from "vitest";
import { gistOf } from "@/components/timeline/wording";

test.each([
  [{ type: "result", excerpt: '{"content":[{"type":"text","text":"Two\\nlines"}]}' }, "Two lines"],
  [{ type: "result", excerpt: '{"content":[],"status":"shipped"}' }, "content: [], status: shipped"],
  [{ type: "admin", detail: { roles: ["admin", "auditor"], keys: [{}] } }, "roles: [admin, auditor], keys: 1 item"],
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
