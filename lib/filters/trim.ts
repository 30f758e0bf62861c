import { bytesOf, isPlain, textOfBytes, Unreadable, viewsOf } from "./values";

/** The fields to keep, as a tree. `true` keeps all that is beneath. */
type Fields = Map<string, Fields | true>;

export interface Trimmed {
  value: unknown;
  /** Paths of the MCP content blocks that could not be trimmed, and were replaced by a note. */
  withheld: string[];
}

export class Untrimmable extends Unreadable {}

const NOT_TRIMMABLE = "the policy keeps only named fields of this tool's result, and this is not a JSON object or list";
const MCP_KEYS = new Set(["content", "structuredContent", "isError", "_meta", "resultType"]);
const MCP_BLOCKS = new Set(["text", "image", "audio", "resource", "resource_link"]);

function fieldTree(paths: readonly string[]) {
  const root: Fields = new Map();
  for (const path of paths) {
    const names = path.split(".");
    let level: Fields | true = root;
    for (const [depth, name] of names.entries()) {
      if (level === true) break;
      const next: Fields | true = depth === names.length - 1 ? true : (level.get(name) ?? new Map());
      level.set(name, next);
      level = next;
    }
  }
  return root;
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** Gives undefined for what has no fields to choose from. */
function keep(value: unknown, fields: Fields): unknown {
  if (value === null) return null;
  if (!isObject(value) || bytesOf(value)) return;
  const source = isPlain(value) ? value : viewsOf(value)[0];
  if (Array.isArray(source)) return source.map((item) => keep(item, fields)).filter((item) => item !== undefined);
  if (!isObject(source)) return;
  const kept: [string, unknown][] = [];
  for (const [name, field] of Object.entries(source)) {
    const wanted = fields.get(name);
    const result = wanted === true ? field : wanted && keep(field, wanted);
    if (result !== undefined) kept.push([name, result]);
  }
  return Object.fromEntries(kept);
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const HELD_NUMBER = /(?<!\\)"\\u0000#(-?\d[\d.eE+-]*)"/g;

function keepInJson(text: string, fields: Fields) {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text.trim());
  } catch {
    return;
  }
  // A 64-bit id would lose digits as a JavaScript number, so long numbers pass through as strings.
  const hasLongNumbers = /[\d.]{16}/.test(text);
  if (hasLongNumbers) {
    const hold = (token: string) => (token.startsWith('"') || token.length < 16 ? token : `"\\u0000#${token}"`);
    parsed = JSON.parse(text.trim().replace(STRING_OR_NUMBER, hold));
  }
  const json: string | undefined = JSON.stringify(keep(parsed, fields));
  return hasLongNumbers ? json?.replace(HELD_NUMBER, "$1") : json;
}

function isMcpResult(value: unknown): value is Record<string, unknown> & { content: Record<string, unknown>[] } {
  return (
    isObject(value) &&
    Array.isArray(value.content) &&
    Object.keys(value).every((key) => MCP_KEYS.has(key)) &&
    value.content.every((block) => isObject(block) && MCP_BLOCKS.has(block.type as string))
  );
}

/** Keeps only the fields at `paths`, in an object, a list, JSON text or an MCP result. Throws if there is no way to. */
export function trim(value: unknown, paths: readonly string[]): Trimmed {
  const fields = fieldTree(paths);
  const withheld: string[] = [];
  if (value === undefined) return { value, withheld };
  if (isMcpResult(value)) {
    const content = value.content.map((block, index) => {
      const text = block.type === "text" && typeof block.text === "string" ? keepInJson(block.text, fields) : undefined;
      if (text === undefined) withheld.push(`content.${index}`);
      return { type: "text", text: text ?? `[Withheld: ${NOT_TRIMMABLE}.]` };
    });
    const structuredContent = keep(value.structuredContent, fields);
    const { isError, resultType } = value;
    const entries = Object.entries({ content, structuredContent, isError, resultType });
    return { value: Object.fromEntries(entries.filter(([, field]) => field !== undefined)), withheld };
  }
  const bytes = isObject(value) ? bytesOf(value) : undefined;
  const text = bytes ? textOfBytes(bytes) : value;
  const kept = typeof text === "string" ? keepInJson(text, fields) : keep(value, fields);
  if (kept === undefined) throw new Untrimmable(NOT_TRIMMABLE);
  return { value: kept, withheld };
}
