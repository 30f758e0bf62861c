import { maskSecrets } from "@/lib/filters";
import { listServers, readSettingsText, type ServerEntry } from "@/lib/policy/import/mcp-servers";
import { ImportError } from "@/lib/policy/import/notes";
import { isObject } from "@/lib/policy/json";
import { quote } from "@/lib/policy/refusal";
import { checked } from "./checklist";
import type { ChecklistItem } from "./report";

/** All that is kept of a configuration: sentences that name servers and places, and never a value. */
export interface ConfigFindings {
  servers: number;
  faults: string[];
  doubts: string[];
}

const SECRET_NAME = /(?:key|token|secret|password|passwd|credentials?|authorization|cookie)$/i;
const OWN_KEY = /^(?:--env=)?GATEHOUSE_KEY\b/;
const LAUNCHER = /^(?:npx|pnpm|pnpx|yarn|bunx|node|cmd)$/;

const shown = (name: string) => quote(maskSecrets(name).value);
const programOf = (word: string) => word.replace(/^.*[\\/]/, "").replace(/(?:@.*|\.(?:cmd|exe|[cm]?js))$/, "");

/** Reads an MCP client's configuration as the gateway does, but fills in no variable and opens no file. Throws ImportError. */
export function inspectClientConfig(text: string, agent: string): ConfigFindings {
  const data = readSettingsText(text);
  // Claude Code keeps each project's own servers apart from the user's.
  const projects = isObject(data.value) && isObject(data.value.projects) ? data.value.projects : undefined;
  const inProjects = Object.values(projects ?? {}).filter((project) => isObject(project) && project.mcpServers);
  const isOnlyProjects = projects && isObject(data.value) && !data.value.mcpServers;
  const servers = [
    ...(isOnlyProjects ? [] : listServers(data)),
    ...inProjects.flatMap((value) => listServers({ value, lineOf: () => undefined })),
  ];
  const findings: ConfigFindings = { servers: servers.length, faults: [], doubts: [] };
  for (const { key, at, entry } of servers) {
    const server = `The server ${shown(key)}`;
    const places = credentialsIn(entry);
    if (places.length > 0) findings.faults.push(`${server} has a credential in ${places.join(", ")}.`);
    if (entry.disabled || entry.enabled === false) continue;
    if (entry.command !== undefined) {
      const governed = gatewayAgent(entry.command, entry.args ?? []);
      if (governed === undefined) findings.faults.push(`${server} is started directly, not through gatehouse mcp.`);
      else if (governed !== agent) findings.doubts.push(`${server} is governed, but not under the name ${agent}.`);
    } else if (entry.httpUrl ?? entry.serverUrl ?? entry.url) {
      findings.doubts.push(`${server} is reached by URL, and a file doesn't tell whether a gateway answers there.`);
    } else throw new ImportError(`${server} has neither a "command" nor a "url".`, data.lineOf(at));
  }
  return findings;
}

/** Undefined unless the command is the gateway. */
function gatewayAgent(command: string, args: string[]): string | undefined {
  const words = [command, ...args];
  const start = words.findIndex((word, at) => programOf(word) === "gatehouse" && words[at + 1] === "mcp");
  const isLaunching = (word: string) =>
    LAUNCHER.test(programOf(word)) || /^(?:-y|--yes|--no-install|exec|dlx|\/c)$/.test(word);
  if (start < 0 || !words.slice(0, start).every(isLaunching)) return undefined;
  const own = words.slice(start, words.includes("--") ? words.indexOf("--") : undefined);
  return /(?:^|\0)--agent[=\0]([^\0]*)/.exec(own.join("\0"))?.[1] ?? "";
}

function credentialsIn(entry: ServerEntry): string[] {
  const isSecret = (name: string, value: string) => {
    const written = value
      .replace(/\$\{[^{}:]*(?::-([^{}]*)|:[^{}]*)?\}/g, "$1")
      .replace(/^(?:bearer|basic|token)\s*$/i, "");
    return written.trim() !== "" && (SECRET_NAME.test(name) || maskSecrets(written).masked.length > 0);
  };
  const named = (["env", "headers"] as const).flatMap((field) =>
    Object.entries(entry[field] ?? {})
      .filter(([name, value]) => !OWN_KEY.test(name) && isSecret(name, value))
      .map(([name]) => `${field} ${shown(name)}`),
  );
  const args = [entry.command ?? "", ...(entry.args ?? [])];
  const isInArgs = args.some((word, at) => {
    if (OWN_KEY.test(word)) return false;
    const [, name, value = ""] = /^(?:--env=)?([\w-]+)[=:](.*)$/s.exec(word) ?? [];
    const option = /^--[\w-]+$/.test(args[at - 1] ?? "") && !word.startsWith("-") ? args[at - 1] : "";
    return isSecret(option ?? "", word) || (name !== undefined && isSecret(name, value));
  });
  const isInUrl = [entry.url, entry.httpUrl, entry.serverUrl].some((url) => url && isSecret("", url));
  return [...named, ...(isInArgs ? ["its arguments"] : []), ...(isInUrl ? ["its URL"] : [])];
}

export function configItem(findings: ConfigFindings | undefined): ChecklistItem {
  const {
    servers = 0,
    faults = [],
    doubts = ["Its MCP client's configuration has not been checked."],
  } = findings ?? {};
  const passing =
    servers === 0
      ? "The configuration lists no MCP server."
      : "Every server that is switched on goes through the gateway, and no credential is written there.";
  return checked("config", "No ungoverned MCP server or credential in its config", { faults, doubts, passing });
}
