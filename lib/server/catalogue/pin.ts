import type { PolicyEdit } from "@/lib/policy/editing/edits";
import { isObject, type JsonObject, own } from "@/lib/policy/json";
import { toolName } from "@/lib/policy/schema/common";
import type { ToolDocument } from "@/lib/policy/schema/tools";
import { BUILT_IN_TOOLS } from "@/lib/policy/tools/built-in";
import type { Transaction } from "@/lib/server/platform/database";
import { definitionIn } from "./definitions";

/** What a policy copies from the catalogue, for those of the tools that are accepted. Built-in tools keep their own. */
export async function pinsOf(db: Transaction, names: readonly string[]): Promise<Map<string, ToolDocument>> {
  const wanted = names.filter((name) => toolName.safeParse(name).success && !own(BUILT_IN_TOOLS, name));
  const rows = await db.catalogueTool.findMany({ where: { name: { in: wanted } }, omit: { pending: true } });
  const pins = new Map<string, ToolDocument>();
  for (const { name, group, sensitive, ...row } of rows) {
    const accepted = definitionIn(row.accepted);
    if (!accepted) continue;
    const kinds = JSON.parse(row.kinds);
    pins.set(name, {
      ...(accepted.description !== undefined && { description: accepted.description }),
      ...(group && { group }),
      ...(sensitive && { sensitive }),
      input: accepted.input,
      ...(Object.keys(kinds).length > 0 && { kinds }),
    });
  }
  return pins;
}

/** The tools of a policy that may not be valid. */
export function toolsIn(policy: unknown): [name: string, entry: JsonObject][] {
  const tools = isObject(policy) && isObject(policy.tools) ? policy.tools : {};
  return Object.entries(tools).filter((entry): entry is [string, JsonObject] => isObject(entry[1]));
}

/** Edits that give each tool with no `input` the accepted definition. What the policy says itself is kept. */
export async function pinSchemas(db: Transaction, policy: unknown): Promise<PolicyEdit[]> {
  const bare = toolsIn(policy).filter(([, entry]) => entry.input === undefined);
  if (bare.length === 0) return [];
  const pins = await pinsOf(
    db,
    bare.map(([name]) => name),
  );
  return bare.flatMap(([name, entry]) =>
    Object.entries(pins.get(name) ?? {})
      .filter(([key]) => entry[key] === undefined)
      .map(([key, value]): PolicyEdit => ({ op: "set", path: ["tools", name, key], value })),
  );
}
