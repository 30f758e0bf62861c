import { isStricter } from "@/lib/policy/decision";
import { sameValue } from "@/lib/policy/editing/rewrite";
import { VERDICT_WORDS } from "@/lib/policy/inquiry";
import { own } from "@/lib/policy/json";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import type { TaskScope } from "@/lib/policy/schema/tasks";
import { type Changes, directionOf, keysOf } from "./change";
import { isPatternTable } from "./pattern-logic";
import { settingChanges } from "./settings";
import { tableChanges, WAS } from "./tables";

export function* taskChanges(before: PolicyDocument["tasks"], after: PolicyDocument["tasks"]): Changes {
  for (const name of keysOf(before, after)) {
    const [old, current] = [own(before, name), own(after, name)];
    const path = ["tasks", name];
    if (!old) yield { direction: "wider", text: `Tasks of type ${name} may run, within the policy.`, path };
    if (!current) yield { direction: "narrower", text: `Tasks of type ${name} may no longer run.`, path };
    if (!old || !current) continue;
    for (const key of keysOf(old, current) as (keyof typeof old)[]) {
      if (sameValue(old[key], current[key])) continue;
      if (key === "description") {
        yield { direction: "neutral", text: `The description of task type ${name} changes.`, path: [...path, key] };
      } else if (key === "min_tier") {
        const [was, is] = [old.min_tier ?? "low", current.min_tier ?? "low"];
        const text = `In ${name} tasks, a call at best ${VERDICT_WORDS[is]}; it ${WAS[was]}.`;
        yield { direction: directionOf(isStricter(was, is), isStricter(is, was)), text, path: [...path, key] };
      } else if (key === "scope") {
        for (const change of scopeChanges(name, old.scope, current.scope))
          yield { ...change, text: `In ${name} tasks: ${change.text}` };
      } else yield* settingChanges([...path, key], old[key], current[key]);
    }
  }
}

/** Unlike a policy's, a scope's absent table narrows nothing. */
function* scopeChanges(task: string, before: TaskScope = {}, after: TaskScope = {}): Changes {
  for (const key of keysOf(before, after) as (keyof TaskScope)[]) {
    const path = ["tasks", task, "scope", key];
    if (sameValue(before[key], after[key])) continue;
    if (!before[key]) yield { direction: "narrower", text: `The scope now limits ${key}.`, path };
    else if (!after[key]) yield { direction: "wider", text: `The scope no longer limits ${key}.`, path };
    else if (isPatternTable(key)) yield* tableChanges(key, path, before[key], after[key]);
    else if (key !== "tools") yield* settingChanges(path, before[key], after[key]);
    else {
      for (const tool of after.tools?.filter((tool) => !before.tools?.includes(tool)) ?? [])
        yield { direction: "wider", text: `${tool} may be called.`, path };
      for (const tool of before.tools?.filter((tool) => !after.tools?.includes(tool)) ?? [])
        yield { direction: "narrower", text: `${tool} may no longer be called.`, path };
    }
  }
}
