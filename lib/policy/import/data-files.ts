import { isObject, type JsonObject } from "@/lib/policy/json";
import { readDocument } from "@/lib/policy/reading/document";
import { quote } from "@/lib/policy/refusal";
import { isClaudeSettings, readClaudeSettings } from "./claude-settings";
import type { Reading } from "./gathered";
import { type DataFile, readJson } from "./json-file";
import { ImportError } from "./notes";
import { isTaskPolicy, readTaskPolicy } from "./task-policy";
import { findToolList, toolListIn } from "./tool-list";

/** `server` names the tools of a tool list. */
export function readDataFile(text: string, server: string, reading: Reading): void {
  const file = readJson(text);
  const { value } = file;
  const servers = isObject(value) ? serversIn(value) : undefined;
  if (isObject(value) && isTaskPolicy(value)) readTaskPolicy(file, value, reading);
  else if (isObject(value) && isClaudeSettings(value)) readClaudeSettings(file, value, reading);
  else if (findToolList(value)) readTools(file, server, reading);
  else if (servers) {
    const names = Object.keys(servers).map(quote).join(", ");
    reading.at()(
      `This says how to start MCP servers (${names}), and grants nothing. Import each one's tools/list result.`,
    );
  } else
    throw new ImportError("This JSON is not Claude Code settings, an MCP tool list or a task policy.", file.lineOf([]));
}

function serversIn(value: JsonObject): JsonObject | undefined {
  const servers = value.mcpServers ?? value.servers ?? value;
  const isServer = (entry: unknown) => isObject(entry) && ("command" in entry || "url" in entry);
  return isObject(servers) && (servers !== value || Object.values(servers).every(isServer)) ? servers : undefined;
}

function readTools(file: DataFile, server: string, { gathered, at }: Reading): void {
  const { tools, notes } = toolListIn(file);
  for (const { message, line } of notes) at(line)(message);
  for (const tool of tools) {
    const name = `${server}/${tool.name}`;
    const checked = readDocument({ agent: "a", tools: { [name]: { input: tool.input, tier: "deny" } } });
    if (!checked.ok) throw new ImportError(`${checked.problems[0]?.message}`, tool.line);
    if (gathered.listed.has(name)) at(tool.line)(`${name} is in another list too. Only the first is kept.`);
    else gathered.listed.set(name, tool);
  }
  if (tools.some(({ output }) => output)) at()("Output schemas are left out.");
  at()(
    `A tool list grants nothing: each tool is listed as ${server}/NAME, at deny unless another file grants it. Check the suggested kinds.`,
  );
}
