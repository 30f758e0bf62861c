import { sameValue } from "@/lib/policy/editing/rewrite";
import { isObject, type JsonObject } from "@/lib/policy/json";
import { count, quote } from "@/lib/policy/refusal";
import type { DocumentPath } from "@/lib/policy/rule-path";
import { toolName } from "@/lib/policy/schema/common";
import { type DataFile, dataFile, readJson } from "./json-file";
import { IMPORT_BOUNDS, ImportError, type Note } from "./notes";

export interface ListedTool {
  readonly name: string;
  readonly title?: string;
  readonly description?: string;
  readonly input: JsonObject;
  readonly output?: JsonObject;
  /** These two are the server's own word, which nothing checks. */
  readonly readOnly: boolean;
  readonly destructive: boolean;
  readonly line?: number;
}

export interface ToolList {
  readonly tools: ListedTool[];
  readonly notes: Note[];
}

/** An MCP tools/list result, its JSON-RPC envelope or the bare list, as text or as a value. Throws an ImportError. */
export function readToolList(textOrValue: unknown): ToolList {
  return toolListIn(typeof textOrValue === "string" ? readJson(textOrValue) : dataFile(textOrValue));
}

export function findToolList(value: unknown, path: DocumentPath = []): [unknown[], DocumentPath] | undefined {
  if (Array.isArray(value)) return [value, path];
  if (!isObject(value)) return undefined;
  if (Array.isArray(value.tools)) return [value.tools, [...path, "tools"]];
  return path.length === 0 ? findToolList(value.result, ["result"]) : undefined;
}

export function toolListIn({ value, lineOf }: DataFile): ToolList {
  const [entries, at] = findToolList(value) ?? [];
  if (!entries || !at) throw new ImportError('This is not a tools/list result: it has no "tools" list.', lineOf([]));
  if (entries.length > IMPORT_BOUNDS.tools) {
    throw new ImportError(`The list has more than ${count(IMPORT_BOUNDS.tools)} tools.`, lineOf(at));
  }
  const tools = new Map<string, ListedTool>();
  const notes: Note[] = [];
  for (const [index, entry] of entries.entries()) {
    const tool = readTool(entry, (...keys) => lineOf([...at, index, ...keys]));
    const first = tools.get(tool.name);
    if (first === undefined) tools.set(tool.name, tool);
    else {
      const how = sameValue(first.input, tool.input) ? "" : " with another input schema";
      notes.push({ message: `${quote(tool.name)} is listed again${how}. Only the first is kept.`, line: tool.line });
    }
  }
  const page = isObject(value) && isObject(value.result) ? value.result : value;
  if (isObject(page) && page.nextCursor)
    notes.push({ message: "This is one page of the list: the server has more tools." });
  return { tools: [...tools.values()], notes };
}

function readTool(entry: unknown, lineOf: (...keys: string[]) => number | undefined): ListedTool {
  const line = lineOf();
  if (!isObject(entry) || typeof entry.name !== "string") throw new ImportError("Each tool needs a name.", line);
  const { name, description, outputSchema } = entry;
  if (!toolName.safeParse(name).success || name === "__proto__") {
    throw new ImportError(`${quote(name)} can't be a tool's name: use up to 200 characters, with no * or space.`, line);
  }
  const input = entry.inputSchema ?? entry.input_schema;
  if (!isObject(input) || !describesObject(input)) {
    const message = `The inputSchema of ${quote(name)} is not a JSON Schema with "type": "object". Save the server's own tools/list result.`;
    throw new ImportError(message, lineOf("inputSchema"));
  }
  const hints = isObject(entry.annotations) ? entry.annotations : {};
  const title = entry.title ?? hints.title;
  return {
    name,
    ...(typeof title === "string" && { title }),
    ...(typeof description === "string" && { description }),
    input,
    ...(isObject(outputSchema) && { output: outputSchema }),
    readOnly: hints.readOnlyHint === true,
    destructive: hints.readOnlyHint !== true && hints.destructiveHint === true,
    ...(line !== undefined && { line }),
  };
}

/** Example values in place of a schema would pass for a schema that admits anything. */
function describesObject(schema: JsonObject): boolean {
  if (schema.type !== undefined) return schema.type === "object";
  const keys = Object.keys(schema);
  return keys.length === 0 || ["properties", "$ref", "anyOf", "oneOf", "allOf"].some((key) => keys.includes(key));
}
