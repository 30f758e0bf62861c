import { activeFilters } from "@/lib/filters";
import type { Policy } from "@/lib/policy/compile";
import { decisionAt } from "@/lib/policy/decision";
import { PATTERN_TABLES } from "@/lib/policy/diff/pattern-logic";
import { DEFAULT_GUARDRAILS } from "@/lib/policy/guardrails";
import { runsAnything } from "@/lib/policy/lint/tables";
import { isObserving, tighten } from "@/lib/policy/tighten";
import { builtInTool } from "@/lib/policy/tools/built-in";
import { catchesAll } from "./remedies";
import type { ChecklistItem } from "./report";
import { DELETING, type Subject, subjectsOf } from "./subject";
import type { Surroundings } from "./trial";

const HIGH_RISK = /^(?:refund|transfer|pay|payout|charge|withdraw|deploy|merge|terminate|grant|revoke|exec|execute)$/;
const LISTED_FAULTS = 10;

/** It fails with any fault, is unknown with any doubt, and otherwise passes for the reason given. */
export function checked(id: string, title: string, found: { faults: string[]; doubts?: string[]; passing: string }) {
  const { faults, doubts = [], passing } = found;
  const status = faults.length > 0 ? "fail" : doubts.length > 0 ? "unknown" : "pass";
  const all = [...faults, ...doubts];
  const more = all.length > LISTED_FAULTS ? [`And ${all.length - LISTED_FAULTS} more.`] : [];
  const facts = status === "pass" ? [passing] : [...all.slice(0, LISTED_FAULTS), ...more];
  return { id, title, status, facts } satisfies ChecklistItem;
}

/** The part of the go-live checklist that the policy alone answers. */
export function policyChecklist(policy: Policy, surroundings: Surroundings): ChecklistItem[] {
  return [
    defaultDeny(policy, surroundings),
    limitsSet(policy),
    riskGated(policy, surroundings),
    filtersEnforced(policy),
  ];
}

function defaultDeny(policy: Policy, { now }: Surroundings): ChecklistItem {
  const { document } = policy;
  const faults = [
    ...(isObserving(policy, now) ? [`The policy only observes until ${document.observe_until}.`] : []),
    ...PATTERN_TABLES.flatMap((name) =>
      (document[name]?.low ?? [])
        .filter((pattern) => catchesAll(name, pattern) || (name === "commands" && runsAnything(pattern)))
        .map((pattern) => `"${pattern}" under ${name}.low lets anything through.`),
    ),
    ...Object.entries(document.tools ?? {})
      .filter(([, tool]) => tool.extra_args === "allow")
      .map(([name]) => `${name} accepts any further argument, unchecked.`),
  ];
  const asking = PATTERN_TABLES.filter((name) => (document[name]?.otherwise ?? "deny") !== "deny");
  const passing = `Whatever isn't listed is denied${asking.length > 0 ? `, or under ${asking.join(" and ")} needs approval` : ""}.`;
  return checked("default_deny", "Denies by default", { faults, passing });
}

function limitsSet({ document: { limits = {} } }: Policy): ChecklistItem {
  const set = limits === "off" ? [] : Object.keys(limits).filter((key) => key !== "per");
  const fault =
    limits === "off" ? "Limits are off." : "The policy sets no limits, so only the very high built-in ones hold.";
  return checked("limits", "Limits are set", {
    faults: set.length > 0 ? [] : [fault],
    passing: `It sets ${set.join(", ")}.`,
  });
}

function riskGated(policy: Policy, { guardrails = DEFAULT_GUARDRAILS }: Surroundings): ChecklistItem {
  const budgeted = Object.values(policy.document.budgets ?? {}).flatMap(({ tools }) => tools);
  const facts = { guardrails: { tools: guardrails.tools } };
  const isGated = ({ name, rules }: Subject) =>
    !rules.some(({ tier }) => tier === "low") ||
    rules.some(({ tier }) => tier === "medium" || tier === "high") ||
    budgeted.includes(name) ||
    tighten(policy, { tool: name }, decisionAt("low", ""), facts).tier !== "low";
  const risky = subjectsOf(policy).flatMap((subject) => {
    const unjudged = subject.slots.find(
      ({ kind, isDeclared }) => !isDeclared && (kind === "command" || kind === "sql"),
    );
    if (unjudged) return { subject, why: `runs whatever is in ${unjudged.path}` };
    if (subject.slots.some(({ isDeclared }) => isDeclared)) return [];
    if (subject.document.sensitive) return { subject, why: "is marked sensitive" };
    if (builtInTool(subject.name)) return [];
    const isRisky = !subject.onlyReads && (subject.isNamed(HIGH_RISK) || subject.isNamed(DELETING));
    return isRisky ? { subject, why: "is high-risk by its name" } : [];
  });
  const faults = risky
    .filter(({ subject }) => !isGated(subject))
    .map(({ subject, why }) => `${subject.name} ${why}, and never needs approval.`);
  const names = risky.slice(0, LISTED_FAULTS).map(({ subject }) => subject.name);
  const passing =
    names.length > 0 ? `Gated: ${names.join(", ")}.` : "No tool is high-risk, beyond those that the tables govern.";
  return checked("gated", "High-risk tools are gated", { faults, passing });
}

function filtersEnforced({ document }: Policy): ChecklistItem {
  const faults = (["out", "in"] as const).flatMap((direction) => {
    const active = activeFilters(direction, document.filters?.[direction]);
    const where = direction === "in" ? "results" : "arguments";
    return [...new Set([...activeFilters(direction).keys(), ...active.keys()])]
      .filter((name) => active.get(name)?.mode !== "enforce")
      .map((name) => `The ${name} filter on ${where} ${active.has(name) ? "only observes" : "is off"}.`);
  });
  return checked("filters", "Filters are enforced", {
    faults,
    passing: "No filter only observes, and no default one is off.",
  });
}
