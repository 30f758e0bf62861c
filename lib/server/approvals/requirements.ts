import { own } from "@/lib/policy/json";
import type { ApprovalSettings } from "@/lib/policy/schema/approvals";
import { isNamed } from "@/lib/server/access/is-named";
import type { PersonPrincipal } from "@/lib/server/access/principal";
import type { JudgedCall } from "@/lib/server/decisions/judge-call";
import type { Prisma } from "@/lib/server/platform/generated/client";
import { askedEvent, type Row, standingApprovals } from "./approval-record";

export type Requirements = Pick<Row, "tier" | "groups" | "tenantGroups" | "quorum" | "passkey">;

/** What the live policy asks of approvers. Groups follow the policy; the rest never falls below what was asked `before`. */
export function requirementsOf({ policy, decision, request }: JudgedCall, before?: Requirements): Requirements {
  const tier = decision.tier === "high" || before?.tier === "high" ? "high" : "medium";
  const settings = policy?.document.approvals ?? {};
  const high = (tier === "high" && settings.high) || {};
  const tenants = { ...settings.tenants, ...high.tenants };
  return {
    tier,
    ...groupsFor({ groups: high.groups ?? settings.groups, tenants }, request.context?.tenant),
    quorum: Math.max(high.quorum ?? settings.quorum ?? 1, before?.quorum ?? 1),
    passkey: Boolean(high.passkey || settings.passkey || before?.passkey),
  };
}

export function groupsFor({ groups = [], tenants }: ApprovalSettings, tenant = "*") {
  return { groups, tenantGroups: own(tenants, tenant) ?? own(tenants, "*") ?? [] };
}

export function asksMore(next: Requirements, than: Requirements): boolean {
  const excludesSome = (now: string[], was: string[]) =>
    now.length > 0 && (was.length === 0 || was.some((group) => !now.includes(group)));
  return (
    (next.tier === "high" && than.tier !== "high") ||
    (next.passkey && !than.passkey) ||
    next.quorum > than.quorum ||
    excludesSome(next.groups, than.groups) ||
    excludesSome(next.tenantGroups, than.tenantGroups)
  );
}

export const differ = (one: Requirements, other: Requirements) => asksMore(one, other) || asksMore(other, one);

const either = new Intl.ListFormat("en", { type: "disjunction" });

export function whyCannotAnswer(
  person: Pick<PersonPrincipal, "groups">,
  row: Pick<Row, "groups" | "tenantGroups" | "escalatedTo">,
): string | undefined {
  const isIn = (groups: string[]) => groups.some((group) => person.groups.includes(group));
  if (isIn(row.escalatedTo)) return undefined;
  const missed = [row.groups, row.tenantGroups].find((groups) => groups.length > 0 && !isIn(groups));
  return missed && `Only members of ${either.format(missed)} may answer this request.`;
}

/** `whyCannotAnswer` as a filter. An admin sees every request, to find those that nobody can answer. */
export function visibleTo({ roles, groups }: PersonPrincipal): Prisma.ApprovalWhereInput {
  if (roles.includes("admin")) return {};
  const admits = (field: "groups" | "tenantGroups") => ({
    OR: [{ [field]: { isEmpty: true } }, { [field]: { hasSome: groups } }],
  });
  return { OR: [{ AND: [admits("groups"), admits("tenantGroups")] }, { escalatedTo: { hasSome: groups } }] };
}

export function whyCannotApprove(person: PersonPrincipal, row: Row): string | undefined {
  if (row.tier === "high" && isNamed(person, askedEvent(row).user)) {
    return "You started this task, so someone else must approve its high-risk calls.";
  }
  const earlier = standingApprovals(row).find((answer) => answer.by === person.email);
  return earlier && `You approved this on ${inWords(earlier.at)}. It needs someone else's approval too.`;
}

/** "2030-01-31 at 09:00:00 UTC" */
export function inWords(time: Date | string): string {
  return `${new Date(time).toISOString().slice(0, 19).replace("T", " at ")} UTC`;
}
