import { isObject, type JsonObject } from "@/lib/policy/json";
import type { Kind } from "@/lib/policy/schema/tools";
import { argumentNames, declarationOf } from "@/lib/policy/tools/declared";

const PATH_WORDS = /^(?:paths?|files?|filepaths?|filenames?|dir|directory|directories|cwd|workdir)$/;
export const READING = /^(?:read|get|list|search|find|view|show|stat|grep|glob|open|load|describe|tree|info|upload)$/;
const CHANGING = /^(?:write|edit|create|update|delete|remove|move|rename|append|save|replace|patch|set|copy)$/;
/** Beside one of these, a path is in somebody else's store, not on this machine. */
const ELSEWHERE = ["repo", "repository", "owner", "project_id", "bucket", "gist_id", "public"];

/** A guess, from names and formats, at what a tool's arguments name. A person confirms it. */
export function suggestKinds(tool: { name: string; input: JsonObject; readOnly?: boolean }): Record<string, Kind> {
  const names = [...argumentNames(tool.input)];
  const verbs = wordsOf(tool.name.slice(tool.name.lastIndexOf("/") + 1));
  const reads =
    tool.readOnly || (verbs.some((word) => READING.test(word)) && !verbs.some((word) => CHANGING.test(word)));
  const isLocal = !names.some((name) => ELSEWHERE.includes(name));
  const kinds: [string, Kind][] = [];
  for (const path of names.filter((name) => /^[^.]+$/.test(name)).flatMap((name) => withFields(tool.input, name))) {
    const declared = declarationOf(tool.input, path);
    if (!("types" in declared) || !declared.types.has("string") || declared.types.has("object")) continue;
    const schema = isObject(tool.input.properties) ? tool.input.properties[path] : undefined;
    const { format, enum: choices } = isObject(schema) ? schema : ({} as JsonObject);
    if (choices) continue;
    const words = wordsOf(path.slice(path.lastIndexOf(".") + 1));
    const last = words.at(-1) ?? "";
    const isTarget = words.some((word) => /^(?:output|out|dest|destination|save)$/.test(word));
    const isEnd = /^(?:source|destination)$/.test(words.join("")) && verbs.includes("file");
    if (/^urls?$/.test(last) || format === "url" || (format === "uri" && last !== "uri")) kinds.push([path, "url"]);
    else if (/^(?:commands?|cmd)$/.test(last)) kinds.push([path, "command"]);
    else if (words.includes("sql") && /^(?:sql|query|statement)$/.test(last)) kinds.push([path, "sql"]);
    else if (isLocal && (PATH_WORDS.test(last) || isEnd)) kinds.push([path, reads && !isTarget ? "read" : "write"]);
  }
  return Object.fromEntries(kinds);
}

/** The argument, and the fields one level inside it. */
export function withFields(input: JsonObject, name: string): string[] {
  const inside = declarationOf(input, `${name}.\0`);
  return [name, ...("candidates" in inside ? inside.candidates : [])];
}

export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z0-9]+/);
}
