import * as z from "zod";
import { DURATION, durationMs } from "@/lib/policy/duration";
import { duration } from "./common";

export const DEFAULT_EXPIRY = "24h";
const LONGEST_EXPIRY = "90d";

const group = z.string().regex(/^[^\p{C}\s](?:\P{C}{0,98}[^\p{C}\s])?$/u, "must be a group's name, as under People");
const groups = z.array(group).min(1).max(100);

const ceremony = {
  groups: groups.optional().describe("Only a member of one of these groups may answer. Any approver when absent."),
  tenants: z
    .record(z.string().min(1).max(200), groups)
    .optional()
    .describe('By tenant, groups of which the approver must also be in one. "*" stands for every other call.'),
  quorum: z.int().min(1).max(10).optional().describe("How many different people must approve. 1 when absent."),
  passkey: z.boolean().optional().describe("Each approver signs the call's digest with a passkey."),
};

const lengthOf = (text: string | undefined) => (text && DURATION.test(text) ? durationMs(text) : 0);

export const approvals = z
  .strictObject({
    expires_in: duration.optional().describe("How long a request waits for an answer. 24h when absent."),
    remind_after: duration.optional().describe("When approvers are reminded. At half the expiry when absent."),
    escalate_after: duration.optional().describe("When it is escalated. At three quarters of the expiry when absent."),
    escalate_to: groups.optional().describe("Groups that are told then, and may answer too. Else admins are told."),
    max_pending: z.int().min(1).max(10_000).optional().describe("More waiting requests are denied. 100 when absent."),
    ...ceremony,
    high: z.strictObject(ceremony).optional().describe("What a high-risk call needs, where that differs."),
  })
  .superRefine((settings, context) => {
    const expiry = settings.expires_in ?? DEFAULT_EXPIRY;
    const refuse = (path: string[], message: string) => context.addIssue({ code: "custom", path, message });
    if (lengthOf(expiry) > durationMs(LONGEST_EXPIRY)) refuse(["expires_in"], `must be at most ${LONGEST_EXPIRY}`);
    for (const key of ["remind_after", "escalate_after"] as const) {
      if (settings[key] && lengthOf(settings[key]) >= lengthOf(expiry)) {
        refuse([key], `must be shorter than the expiry of ${expiry}`);
      }
    }
    const { quorum = 1, passkey, high = {} } = settings;
    if ((high.quorum ?? quorum) < quorum) refuse(["high", "quorum"], "must not be less than a medium call needs");
    if (passkey && high.passkey === false) refuse(["high", "passkey"], "must not be off while a medium call needs one");
  });

export type ApprovalSettings = z.infer<typeof approvals>;
