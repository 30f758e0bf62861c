import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, resolve, sep } from "node:path";
import { parseEnv } from "node:util";
import type { DataFile } from "@/lib/policy/import/json-file";
import { listServers, readSettingsText, type ServerEntry } from "@/lib/policy/import/mcp-servers";
import { formatNote, ImportError } from "@/lib/policy/import/notes";
import { own } from "@/lib/policy/json";
import { quote } from "@/lib/policy/refusal";
import { name as nameSchema } from "@/lib/policy/schema/common";
import { looksSecret, type ServerSpec } from "./server-spec";

export type Variables = Readonly<Record<string, string | undefined>>;

/** Reads JSON as editors write it. Its errors name the file and the line. */
export function readSettings<Value>(file: string, text: string, read: (data: DataFile) => Value): Value {
  try {
    return read(readSettingsText(text));
  } catch (error) {
    if (!(error instanceof ImportError)) throw error;
    throw new Error(formatNote({ file, line: error.line, message: error.message }));
  }
}

/** Fills in `${NAME}`, `${env:NAME}` and `${NAME:-default}`. */
export function expand(
  text: string,
  variables: Variables,
  line?: number,
  onUse?: (name: string, value: string) => void,
) {
  return text.replace(/\$\{(?:env:)?([^{}]+?)(?::-([^{}]*))?\}/g, (whole, name: string, fallback?: string) => {
    const given = own(variables, name);
    const value = fallback === undefined ? given : given || fallback;
    if (value !== undefined) {
      onUse?.(name, value);
      return value;
    }
    const remedy = name.includes(":") ? "Only an editor can fill that in: name an environment variable" : "Set it";
    throw new ImportError(`${whole} has no value. ${remedy}, or give a default after :-.`, line);
  });
}

/** The servers in the configuration file of Claude, Cursor, VS Code, Gemini CLI or Windsurf. */
export function readConfig(file: string, text: string, environment: Variables): ServerSpec[] {
  const folder = dirname(resolve(file));
  const workspaceFolder = /^\.(?:vscode|cursor|gemini)$/.test(basename(folder)) ? dirname(folder) : folder;
  const editors = { workspaceFolder, workspaceFolderBasename: basename(workspaceFolder), userHome: homedir() };
  const variables = { ...environment, ...editors, pathSeparator: sep, "/": sep };

  return readSettings(file, text, (data) => {
    const specs = new Map<string, ServerSpec>();
    for (const { key, at, entry } of listServers(data)) {
      const spec = specOf(key, entry, at, data, variables);
      if (!spec) continue;
      if (specs.has(spec.name))
        throw new ImportError(`Two servers would be named ${spec.name}. Rename one.`, data.lineOf(at));
      specs.set(spec.name, spec);
    }
    if (specs.size === 0) throw new ImportError('It lists no server to start. Put them under "mcpServers".');
    return [...specs.values()];
  });
}

function specOf(
  key: string,
  entry: ServerEntry,
  at: string[],
  data: DataFile,
  variables: Variables & { workspaceFolder: string },
) {
  if (entry.disabled || entry.enabled === false) return undefined;
  const fault = (message: string) => new ImportError(`The server ${quote(key)} ${message}`, data.lineOf(at));
  // Two underscores part a server's name from its tool's.
  const name = key
    .normalize("NFC")
    .replace(/[^\p{L}\p{N}._-]+/gu, "-")
    .replace(/_+/g, "_")
    .replace(/^[._-]+|[._-]+$/g, "");
  if (!nameSchema.safeParse(name).success) throw fault("needs a name of 1 to 100 letters, digits, dots and dashes.");

  const embedded: string[] = [];
  const fill = (text: string, ...path: (string | number)[]) =>
    expand(text, variables, data.lineOf([...at, ...path]), (variable, filled) => {
      if (path[0] === "headers" || looksSecret(variable)) embedded.push(filled);
    });
  const fillAll = (field: "env" | "headers") =>
    Object.entries(entry[field] ?? {}).map(([key, text]) => [key, fill(text, field, key)] as const);
  const inWorkspace = (field: "cwd" | "envFile") =>
    entry[field] && resolve(variables.workspaceFolder, fill(entry[field], field));

  const address = entry.httpUrl ?? entry.serverUrl ?? entry.url;
  if (address !== undefined && entry.command !== undefined) throw fault('has both a "command" and a "url". Keep one.');
  if (address !== undefined) {
    const url = fill(address, "url").trim();
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
      throw fault("needs a url that starts with http:// or https://.");
    const headers = Object.fromEntries(fillAll("headers").filter(([, text]) => text.trim() !== ""));
    const odd = Object.keys(headers).find((header) => /[^ -~]/.test(header + headers[header]?.trim()));
    if (odd)
      throw fault(`has a character other than plain ASCII, such as a no-break space, in its ${quote(odd)} header.`);
    return { name, url, headers, isSse: entry.type === "sse", embedded };
  }
  if (entry.command === undefined) throw fault('has neither a "command" nor a "url".');

  const envFile = inWorkspace("envFile");
  const bytes = envFile ? readFileSync(envFile) : undefined;
  if (bytes && !isUtf8(bytes)) throw fault(`has an envFile that is not UTF-8 text. Save ${envFile} as UTF-8.`);
  const fromFile = parseEnv(new TextDecoder().decode(bytes));
  const env = { ...(fromFile as Record<string, string>), ...Object.fromEntries(fillAll("env")) };
  const args = (entry.args ?? []).map((text, index) => fill(text, "args", index));
  return { name, command: fill(entry.command, "command"), args, env, cwd: inWorkspace("cwd"), embedded };
}
