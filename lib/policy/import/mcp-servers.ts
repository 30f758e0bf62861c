import * as z from "zod";
import { isObject, own } from "@/lib/policy/json";
import { type DocumentPath, formatPath } from "@/lib/policy/rule-path";
import { type DataFile, readJson } from "./json-file";
import { ImportError } from "./notes";

const MAX_SERVERS = 100;
const WRAPPERS = [["mcpServers"], ["servers"], ["mcp", "servers"]];
const word = z.union([z.string(), z.number(), z.boolean()], "must be text").transform(String);
const words = z.record(z.string(), word).nullish();

/** Keys that only some client knows are left alone. */
const entrySchema = z.object({
  type: z.string().optional(),
  command: z.string().trim().min(1).optional(),
  args: z.array(word).nullish(),
  env: words,
  envFile: z.string().optional(),
  cwd: z.string().optional(),
  url: z.string().optional(),
  httpUrl: z.string().optional(),
  serverUrl: z.string().optional(),
  headers: words,
  disabled: z.boolean().optional(),
  enabled: z.boolean().optional(),
});

export type ServerEntry = z.infer<typeof entrySchema>;

export function readSettingsText(text: string): DataFile {
  if (text.trim() === "") throw new ImportError("The file is empty.");
  if (text.trimStart().startsWith("```")) throw new ImportError("Take the Markdown fence from around the JSON.", 1);
  return readJson(text);
}

export function parseAt<Value>(schema: z.ZodType<Value>, value: unknown, at: DocumentPath, data: DataFile): Value {
  const { data: parsed, error } = schema.safeParse(value);
  if (!error) return parsed;
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  const place = [...at, ...path] as DocumentPath;
  throw new ImportError(`${formatPath(place) || "The file"}: ${message}.`, data.lineOf(place));
}

/** The servers in an MCP client's configuration, as they are written there. */
export function listServers(data: DataFile): { key: string; at: string[]; entry: ServerEntry }[] {
  const valueAt = (path: string[]) =>
    path.reduce((node, key) => (isObject(node) ? own(node, key) : undefined), data.value);
  const wrappers = WRAPPERS.filter((path) => valueAt(path) !== undefined);
  if (wrappers.length > 1)
    throw new ImportError(`It lists servers under both ${wrappers.map(formatPath).join(" and ")}. Keep one.`);
  const [wrapper = []] = wrappers;
  const entries = Object.entries(parseAt(z.record(z.string(), z.unknown()), valueAt(wrapper), wrapper, data));
  if (entries.length > MAX_SERVERS) throw new ImportError(`It lists more than ${MAX_SERVERS} servers.`);

  return entries
    .filter(([key]) => key !== "$schema")
    .map(([key, value]) => {
      const at = [...wrapper, key];
      return { key, at, entry: parseAt(entrySchema, value, at, data) };
    });
}
