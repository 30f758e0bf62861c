import { remembering } from "@/lib/filters/remembering";
import { BOUNDS } from "@/lib/policy/bounds";
import { durationMs } from "@/lib/policy/duration";
import { isObject, type JsonObject, own } from "@/lib/policy/json";
import { budgetProblems } from "@/lib/policy/limits/problems";
import { quote } from "@/lib/policy/refusal";
import { type DocumentPath, formatPath } from "@/lib/policy/rule-path";
import type { Condition, Conditions } from "@/lib/policy/schema/conditions";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import type { ToolDocument } from "@/lib/policy/schema/tools";
import { inputOf } from "@/lib/policy/tools/built-in";
import { argumentNames, type Declaration, declarationOf } from "@/lib/policy/tools/declared";
import { closest, type PolicyProblem, suggest } from "./problems";

type Problems = Generator<PolicyProblem>;

/** Faults of a well-shaped document whose parts don't agree. */
export function* meaningProblems(document: PolicyDocument, now: number): Problems {
  const tools = document.tools ?? {};
  for (const [name, tool] of Object.entries(tools)) yield* toolProblems(name, tool);
  for (const name of Object.keys(tools)) yield* stageProblems(tools, name);
  for (const [name, task] of Object.entries(document.tasks ?? {})) {
    for (const [index, tool] of (task.scope?.tools ?? []).entries()) {
      if (own(tools, tool)) continue;
      const message = `The task type ${name} names ${quote(tool)}, which the policy doesn't list.`;
      yield { message, remedy: suggest(tool, Object.keys(tools)), path: ["tasks", name, "scope", "tools", index] };
    }
  }
  for (const [index, { task }] of (document.tests ?? []).entries()) {
    if (task === undefined || own(document.tasks, task)) continue;
    const remedy = suggest(task, Object.keys(document.tasks ?? {}));
    yield { message: `The policy has no task type ${quote(task)}.`, remedy, path: ["tests", index, "task"] };
  }
  yield* budgetProblems(document);
  const latest = now + durationMs(`${BOUNDS.observeDays}d`);
  if (document.observe_until !== undefined && Date.parse(document.observe_until) > latest) {
    yield {
      message: `observe_until is more than ${BOUNDS.observeDays} days ahead.`,
      remedy: `Use ${new Date(latest).toISOString().slice(0, 10)} or earlier.`,
      path: ["observe_until"],
    };
  }
}

function* toolProblems(name: string, tool: ToolDocument): Problems {
  const at = ["tools", name];
  if (tool.tier && tool.rules) {
    const remedy = "Keep one: tier is short for a single rule with no condition.";
    yield { message: `${name} has tier beside rules.`, remedy, path: [...at, "tier"] };
  }
  if (!tool.tier && !tool.rules) {
    yield { message: `${name} has neither tier nor rules.`, remedy: "Add a tier, such as tier: low.", path: at };
  }
  if (tool.input) yield* keywordProblems(tool.input, [...at, "input"]);
  const input = inputOf(name, tool);
  for (const path of Object.keys(tool.kinds ?? {})) {
    const declared = yield* declare(input, path, [...at, "kinds", path]);
    if (declared && declared.types.size > 0 && !declared.types.has("string")) {
      const message = `${quote(path)} is not text, so it can't name a file, command, URL or SQL.`;
      yield { message, remedy: "Name the field inside it that is.", path: [...at, "kinds", path] };
    }
  }
  yield* conditionProblems(input, tool.require, [...at, "require"]);
  const ids = new Set<string>();
  for (const [index, { id, when }] of (tool.rules ?? []).entries()) {
    if (id !== undefined && ids.has(id)) {
      const path = [...at, "rules", index, "id"];
      yield { message: `${name} has two rules with the id ${quote(id)}.`, remedy: "Rename one.", path };
    }
    if (id !== undefined) ids.add(id);
    yield* conditionProblems(input, when, [...at, "rules", index, "when"]);
  }
}

function* stageProblems(tools: Record<string, ToolDocument>, name: string): Problems {
  const commit = tools[name];
  if (!commit?.after) return;
  const { tool, same = [] } = commit.after;
  const at = ["tools", name, "after"];
  const prepare = tool === name ? undefined : own(tools, tool);
  if (!prepare) {
    const remedy = suggest(
      tool,
      Object.keys(tools).filter((other) => other !== name),
    );
    return yield {
      message: `${name} must follow another of the policy's tools, not ${quote(tool)}.`,
      remedy,
      path: [...at, "tool"],
    };
  }
  const declared = [argumentNames(inputOf(name, commit) ?? {}), argumentNames(inputOf(tool, prepare) ?? {})];
  for (const [index, argument] of same.entries()) {
    if (declared.every((names) => names.has(argument))) continue;
    const message = `${quote(argument)} is not a top-level argument of both ${name} and ${tool}.`;
    yield { message, remedy: "Name one that both inputs declare.", path: [...at, "same", index] };
  }
}

function* declare(
  input: JsonObject | undefined,
  argument: string,
  path: DocumentPath,
): Generator<PolicyProblem, Declaration | undefined> {
  const found = declarationOf(input ?? {}, argument);
  if (!("candidates" in found)) return found;
  const remedy = found.candidates.length > 0 ? suggest(argument, found.candidates) : "Add it to the tool's input.";
  yield { message: `The input of ${path[1]} doesn't declare ${quote(argument)}.`, remedy, path };
  return undefined;
}

function* conditionProblems(input: JsonObject | undefined, all: Conditions | undefined, at: DocumentPath): Problems {
  for (const [argument, condition] of Object.entries(all ?? {})) {
    const path = [...at, argument];
    const declared = yield* declare(input, argument, path);
    const [fault, remedy] = (declared && conditionFault(condition, declared)) ?? [];
    if (fault && remedy) yield { message: `The condition on ${quote(argument)} ${fault}.`, remedy, path };
  }
}

function conditionFault(condition: Condition, declared: Declaration): [fault: string, remedy: string] | undefined {
  const { present, if_absent, ...operators } = condition;
  const hasOperator = Object.keys(operators).length > 0;
  if (!hasOperator && present === undefined) return ["has no operator", "Add one, such as equals or max."];
  if (present === false && hasOperator) {
    return ["can never hold, as it wants the argument left out", "Use if_absent: true instead of present: false."];
  }
  if (present !== undefined && if_absent === present) return ["contradicts itself", "Remove if_absent."];
  if (declared.mayBeAbsent && present === undefined && if_absent === undefined) {
    return [
      "doesn't say whether it holds when the argument is left out or is an empty list",
      "Add if_absent: true or if_absent: false.",
    ];
  }
  const wrong = typesNeeded(condition).find((type) => declared.types.size > 0 && !declared.types.has(type));
  if (wrong === undefined) return undefined;
  return [
    `needs a ${wrong}, but the input declares ${[...declared.types].join(" or ")}`,
    "Values are never coerced: make the two agree.",
  ];
}

function typesNeeded({ equals, one_of = [], none_of = [], ...rest }: Condition): string[] {
  const types: string[] = [equals, ...one_of, ...none_of].filter((value) => value != null).map((value) => typeof value);
  if ((rest.min ?? rest.max ?? rest.above ?? rest.below) !== undefined) types.push("number");
  if ((rest.prefix ?? rest.matches ?? rest.glob ?? rest.host) !== undefined) types.push("string");
  return types;
}

const RESTRICTING_KEYWORDS = (
  "type enum const properties required items pattern format minimum maximum exclusiveMinimum exclusiveMaximum " +
  "minLength maxLength minItems maxItems uniqueItems additionalProperties anyOf oneOf allOf multipleOf"
).split(" ");

const keywordMeantBy = remembering((key) =>
  RESTRICTING_KEYWORDS.includes(key) ? undefined : closest(key, RESTRICTING_KEYWORDS, 1),
);

/** JSON Schema ignores keywords that it doesn't know, so a misspelt one would silently drop its restriction. */
function* keywordProblems(schema: unknown, at: DocumentPath): Problems {
  if (!isObject(schema)) return;
  for (const key of Object.keys(schema)) {
    const meant = keywordMeantBy(key);
    if (meant === undefined) continue;
    const message = `${quote(key)} in ${formatPath(at)} is not a JSON Schema keyword.`;
    yield { message, remedy: `Did you mean "${meant}"?`, path: [...at, key] };
  }
  yield* keywordProblems(schema.items, [...at, "items"]);
  for (const [name, member] of Object.entries(isObject(schema.properties) ? schema.properties : {})) {
    yield* keywordProblems(member, [...at, "properties", name]);
  }
}
