import type { Tone } from "@/components/ui/badge";
import type { Approval } from "@/lib/contracts/approvals";

export type Fields = Record<string, unknown>;

export function fieldsOf(args: unknown): Fields {
  return typeof args === "object" && args !== null && !Array.isArray(args) ? (args as Fields) : {};
}

/** What would run. */
export const argumentsOf = (approval: Approval) => approval.edited_args ?? approval.args;

const VERBS: Record<string, string> = {
  command: "run",
  argv: "run",
  sql: "run",
  write: "write",
  url: "contact",
  read: "read",
  search: "search",
};
const AMOUNT = /^(amount|total|price|sum)$/i;
const RECIPIENT = /^(to|recipients?|email|channel)$/i;
const LONGEST_IN_SENTENCE = 80;

function shortText(value: unknown): string | undefined {
  const items = [value].flat();
  if (items.length === 0 || items.some((item) => typeof item !== "string" && typeof item !== "number"))
    return undefined;
  const text = items.join(" ");
  return text.length <= LONGEST_IN_SENTENCE && !text.includes("\n") ? text : undefined;
}

/** Who wants to do what, as pairs of our words and a value that the call supplied. */
export function sentenceOf(approval: Approval): [words: string, value: string][] {
  const { agent, tool, kinds, status, edited_args } = approval;
  const fields = fieldsOf(argumentsOf(approval));
  const parts: [string, string | undefined][] = [
    ["", agent],
    [edited_args ? "'s call was edited to use " : status === "pending" ? " wants to use " : " asked to use ", tool],
  ];
  for (const [kind, verb] of Object.entries(VERBS)) {
    const name = Object.keys(fields).find((name) => kinds[name] === kind);
    if (name && parts.length === 2) parts.push([` to ${verb} `, shortText(fields[name])]);
  }
  const named = (pattern: RegExp) => shortText(Object.entries(fields).find(([name]) => pattern.test(name))?.[1]);
  const amount = named(AMOUNT);
  parts.push([" for ", amount && [amount, named(/^currency$/i)].filter(Boolean).join(" ")], [" to ", named(RECIPIENT)]);
  return parts.filter((part): part is [string, string] => Boolean(part[1]));
}

const EXECUTIONS = {
  not_yet: ["Approved, not run yet", "accent"],
  started: ["Approved, no result yet", "accent"],
  ran: ["Approved and ran", "success"],
  failed: ["Approved, ran and failed", "warning"],
  never_ran: ["Approved and never ran", "warning"],
} as const;

export function outcomeOf({ status, execution }: Approval): readonly [label: string, tone: Tone] {
  if (execution) return EXECUTIONS[execution];
  return [status.charAt(0).toUpperCase() + status.slice(1), status === "rejected" ? "danger" : "neutral"];
}

export const standingApprovers = ({ answers }: Approval) =>
  answers.filter((answer) => answer.decision === "approve" && !answer.superseded).map(({ by }) => by);
