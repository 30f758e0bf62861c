import { filterWords } from "@/components/filters/words";
import { objectIn } from "@/components/policy-forms/controls/values";
import { inputIn } from "@/components/policy-forms/grants/grant-editor";
import { BUILT_IN_FILTERS, isSteeringFilter } from "@/lib/filters/names";
import { TIERS } from "@/lib/policy/decision";
import { editValue } from "@/lib/policy/editing/edits";
import { type JsonObject, own } from "@/lib/policy/json";
import { POLICY_KEYS } from "./shapes";

const MARKDOWN = "text/markdown";

/** What a form knows better than the format does: titles, and the names that this policy has to choose from. */
function tailored(schema: JsonObject, changes: Record<string, unknown>): JsonObject {
  const edits = Object.entries(changes).map(([path, value]) => ({ op: "set" as const, path: path.split("/"), value }));
  return editValue(schema, edits);
}

function filterChanges(direction: "in" | "out", filters: unknown) {
  const { keywords, patterns } = objectIn(objectIn(filters)[direction]);
  const builtIn = BUILT_IN_FILTERS.filter((name) => direction === "in" || !isSteeringFilter(name));
  const names = [...builtIn, ...Object.keys({ ...objectIn(keywords), ...objectIn(patterns) })];
  const at = `properties/${direction}`;
  const titles = Object.fromEntries(names.map((name) => [name, filterWords(name)]));
  const choices = (path: string, among = names) => ({
    [`${at}/properties/${path}/enum`]: among,
    [`${at}/properties/${path}/titles`]: titles,
  });
  return {
    [`${at}/title`]: direction === "in" ? "Coming in" : "Going out",
    ...choices(
      "redact/items",
      names.filter((name) => name !== "injection"),
    ),
    ...choices("block/items"),
    ...choices("modes/propertyNames"),
    ...choices("exempt/items/properties/filters/items"),
    ...choices("exceptions/items/properties/filter"),
  };
}

export function schemaOfKey(key: string, policy: JsonObject): JsonObject {
  const changes: Record<string, Record<string, unknown>> = {
    overwrite: { title: "Patterns" },
    instructions: { title: "AGENTS.md", contentMediaType: MARKDOWN },
    skills: { "additionalProperties/contentMediaType": MARKDOWN },
    filters: { ...filterChanges("in", policy.filters), ...filterChanges("out", policy.filters) },
    tasks: { "additionalProperties/properties/scope/properties/tools/items/enum": Object.keys(objectIn(policy.tools)) },
  };
  return tailored(POLICY_KEYS[key] ?? {}, changes[key] ?? {});
}

/** Its arguments get the fields of the tool that it calls. */
export function schemaOfTest(test: JsonObject, policy: JsonObject): JsonObject {
  const tool = String(test.tool);
  const declared = objectIn(inputIn(tool, objectIn(own(objectIn(policy.tools), tool)))?.properties);
  const undeclared = Object.keys(objectIn(test.args)).map((name) => [name, {}]);
  const properties = { ...Object.fromEntries(undeclared), ...declared };
  return tailored(objectIn(POLICY_KEYS.tests?.items), {
    "properties/args/title": "Arguments",
    ...(Object.keys(declared).length > 0 && { "properties/args/properties": properties }),
    "properties/tool/examples": Object.keys(objectIn(policy.tools)),
    "properties/task/enum": Object.keys(objectIn(policy.tasks)),
    "properties/expect": { type: "array", items: { enum: TIERS }, description: "The test passes on any of these." },
  });
}
