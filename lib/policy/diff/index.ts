import { sameValue } from "@/lib/policy/editing/rewrite";
import { own } from "@/lib/policy/json";
import { quote } from "@/lib/policy/refusal";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import { type Changes, directionOfCeiling, keysOf, type PolicyChange } from "./change";
import { filterChanges } from "./filters";
import { isPatternTable } from "./pattern-logic";
import { settingChanges } from "./settings";
import { sqlTableChanges } from "./sql-tables";
import { tableChanges } from "./tables";
import { taskChanges } from "./tasks";
import { sensitivityChanges, toolChanges } from "./tools";

export { type Direction, mayWiden, type PolicyChange } from "./change";

/** Each change in plain words. If any call gets looser, some change is `wider` or `mixed`. */
export function diffPolicies(before: PolicyDocument | undefined, after: PolicyDocument): PolicyChange[] {
  const old = before ?? { agent: after.agent };
  return (keysOf(old, after) as (keyof PolicyDocument)[])
    .filter((key) => !sameValue(old[key], after[key]))
    .flatMap((key) => [...sectionChanges(key, old, after)])
    .concat([...sensitivityChanges(old, after)]);
}

function* sectionChanges(key: keyof PolicyDocument, before: PolicyDocument, after: PolicyDocument): Changes {
  const path = [key];
  if (isPatternTable(key)) yield* tableChanges(key, path, before[key], after[key]);
  else if (key === "tools") yield* toolChanges(before.tools, after.tools);
  else if (key === "tables") yield* sqlTableChanges(before.tables, after.tables);
  else if (key === "tasks") yield* taskChanges(before.tasks, after.tasks);
  else if (key === "filters") yield* filterChanges(before.filters, after.filters);
  else if (key === "tests") yield* testChanges(before.tests, after.tests);
  else if (key === "observe_until") yield observingChange(before.observe_until, after.observe_until);
  else if (key === "description" || key === "instructions") {
    yield { direction: "neutral", text: `The text of the ${key} ${whatHappens(before[key], after[key])}.`, path };
  } else if (key === "skills") {
    for (const name of keysOf(before.skills, after.skills)) {
      const [old, current] = [own(before.skills, name), own(after.skills, name)];
      const text = `The skill ${quote(name)} ${whatHappens(old, current)}.`;
      if (old !== current) yield { direction: "neutral", text, path: [key, name] };
    }
  } else if (key === "workspace") {
    const [old, current] = [before, after].map(({ workspace }) => workspace ?? "the caller's workspace");
    yield { direction: "mixed", text: `Relative paths and patterns start at ${current}, not at ${old}.`, path };
  } else yield* settingChanges(path, before[key], after[key]);
}

function whatHappens(before: unknown, after: unknown): string {
  if (before === undefined) return "is added";
  return after === undefined ? "is removed" : "changes";
}

function observingChange(before: string | undefined, after: string | undefined): PolicyChange {
  const [old = 0, current = 0] = [before, after].map((date) => (date === undefined ? 0 : Date.parse(date)));
  const text = after
    ? `Until ${after} the policy only observes: calls that it would stop are recorded, and run.`
    : "The policy is enforced, no longer only observed.";
  return { direction: directionOfCeiling(old, current), text, path: ["observe_until"] };
}

function* testChanges(before: PolicyDocument["tests"] = [], after: PolicyDocument["tests"] = []): Changes {
  const [old, current] = [before, after].map(
    (tests) =>
      new Map(
        tests.map((test, index) => [test.name ?? `${test.tool} ${JSON.stringify(test.args ?? {})}`, { test, index }]),
      ),
  );
  for (const [name, { index }] of new Map([...(old ?? []), ...(current ?? [])])) {
    const [was, is] = [old?.get(name)?.test, current?.get(name)?.test];
    const text = `The test ${quote(name)} ${whatHappens(was, is)}.`;
    if (!sameValue(was, is)) yield { direction: "neutral", text, path: ["tests", index] };
  }
}
