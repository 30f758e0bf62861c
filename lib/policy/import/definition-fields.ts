import { isObject, own } from "@/lib/policy/json";
import { count, quote } from "@/lib/policy/refusal";
import { allow, EDITORS, parseRule, type Rule, restrict, tableOf } from "./claude-rules";
import { entriesOf, type Field } from "./front-matter";
import type { Gathered, Reading, Remark } from "./gathered";
import { IMPORT_BOUNDS, ImportError } from "./notes";

/** OpenCode's names for the same tools. */
const CAPITALISED: Record<string, string> = Object.fromEntries(
  "Bash Read Write Edit Glob Grep WebFetch WebSearch TodoWrite Task Skill"
    .split(" ")
    .map((name) => [name.toLowerCase(), name]),
);

/** Claude Code runs these without asking. */
const UNPROMPTED = /^(?:Read|Glob|Grep|LS|TodoWrite|Task\w*|Agent|BashOutput|KillShell|AskUserQuestion|ToolSearch)$/;

/** The permissions in the front matter of a skill or an agent's definition. A barred skill only restricts. */
export function readFields(
  fields: readonly Field[],
  of: "agent" | "skill" | "barred skill",
  { gathered, at }: Reading,
): void {
  const isSkill = of !== "agent";
  const seen = new Set<string>();
  const leftOut: string[] = [];
  for (const field of fields) {
    const { key, name, line, value } = field;
    const remark = at(line);
    if (key.endsWith("tools") && seen.has(key))
      throw new ImportError(`${quote(name)} is given twice. Merge the two.`, line);
    seen.add(key);
    if (key === "allowedtools" || key === "tools") {
      const { granted, refused } = rulesIn(field);
      for (const rule of refused) restrict(gathered, rule, "deny", remark);
      if (of === "barred skill") {
        remark(`${name} grants nothing: the skill is not among the agent's allowed skills.`);
        continue;
      }
      for (const rule of granted) (key === "tools" ? offer : allow)(gathered, rule, remark);
      if (isSkill && granted.length > 0)
        remark(`${name} held only while the skill ran. In a policy it holds for the whole agent.`);
      if (key === "tools" && !isSkill && refused.length === 0 && value !== null)
        gathered.onlyTools = [...(gathered.onlyTools ?? []), ...granted.map(({ tool }) => tool)];
    } else if (/^(?:disallowed|denied|blocked|forbidden|excluded?)tools$/.test(key)) {
      for (const rule of rulesIn(field).granted) restrict(gathered, rule, "deny", remark);
    } else if (key === "permission" || key === "permissions") restrictByPermission(field, gathered, remark);
    else if ((key === "permissionmode" && value === "plan") || (key === "readonly" && value === true)) {
      gathered.limits.push(...EDITORS.map((name) => ({ name, tier: "deny" as const, remark })));
    } else if (key === "permissionmode" && value === "dontAsk") gathered.neverAsks = true;
    else if (key === "hooks") remark("hooks are not carried over.");
    else if (!isSkill && key !== "name" && key !== "description") leftOut.push(name);
  }
  if (leftOut.length > 0)
    at(fields[0]?.line)(`These keys are no permissions, and are left out: ${leftOut.join(", ")}.`);
}

function ruleIn(text: string, { name, line }: Field): Rule {
  const rule = parseRule(text);
  if (!rule)
    throw new ImportError(`${quote(text)} under ${name} is not a tool, or a rule such as Bash(git log *).`, line);
  return { ...rule, tool: own(CAPITALISED, rule.tool) ?? rule.tool };
}

function rulesIn(field: Field): { granted: Rule[]; refused: Rule[] } {
  const { value, name, line } = field;
  const switches = isObject(value) ? Object.entries(value) : entriesOf(field).map((entry) => [entry, true] as const);
  if (switches.length > IMPORT_BOUNDS.rules)
    throw new ImportError(`${name} has more than ${count(IMPORT_BOUNDS.rules)} entries.`, line);
  const unclear = switches.find(([entry, isOn]) => typeof isOn !== "boolean" || /^[^(]*:(?:true|false)?$/.test(entry));
  if (unclear)
    throw new ImportError(
      `Under ${name}, write ${quote(unclear[0])} as "name: true" or "name: false", one on each line.`,
      line,
    );
  const rules = (wanted: boolean) =>
    switches.filter(([, isOn]) => isOn === wanted).map(([entry]) => ruleIn(entry, field));
  return { granted: rules(true), refused: rules(false) };
}

/** `tools` makes a tool available; unlike `allowed-tools` it approves nothing, so what asked there asks here. */
function offer(gathered: Gathered, rule: Rule, remark: Remark): void {
  const { tool, specifier, text } = rule;
  const table = tableOf(tool);
  if (UNPROMPTED.test(tool)) allow(gathered, rule, remark);
  else if (specifier !== undefined) restrict(gathered, rule, "medium", remark);
  else if (/^[^/]*\*/.test(tool)) remark(`${quote(text)} is left out: a policy names each tool.`);
  else {
    gathered.grants.push({ name: tool, tier: "medium", remark });
    if (table) gathered.asking.add(table);
  }
}

/** OpenCode's `permission`: each tool takes the strictest word anywhere beneath it. */
function restrictByPermission(field: Field, gathered: Gathered, remark: Remark): void {
  const entries = isObject(field.value) ? Object.entries(field.value) : [["*", field.value] as const];
  for (const [tool, setting] of entries) {
    if (Array.isArray(setting))
      throw new ImportError(`${field.name} holds lists here. Import them as a settings.json.`, field.line);
    const words = isObject(setting) ? Object.values(setting) : [setting];
    if (words.every((word) => word === "allow")) {
      remark(`${field.name}.${tool} is left out, and grants nothing here.`);
      continue;
    }
    const tier = words.every((word) => word === "allow" || word === "ask") ? "medium" : "deny";
    if (isObject(setting))
      remark(`The patterns of ${field.name}.${tool} are not carried over: the strictest holds for the whole tool.`);
    restrict(gathered, ruleIn(tool, field), tier, remark);
  }
}
