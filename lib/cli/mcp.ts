import * as z from "zod";
import { identifier } from "@/lib/ledger/event";
import type { CallContext } from "@/lib/policy/decision";
import { DURATION, durationMs } from "@/lib/policy/duration";
import { name as nameSchema } from "@/lib/policy/schema/common";
import { readConfig } from "@/lib/runtime/mcp/config";
import type { ListenOptions } from "@/lib/runtime/mcp/http/listen";
import { runGateway } from "@/lib/runtime/mcp/run";
import type { ServerSpec } from "@/lib/runtime/mcp/server-spec";
import { defineCommand, type Invocation, UsageError } from "./command";
import { readText } from "./input";

const OPTIONS = {
  agent: { type: "string", value: "NAME", help: "The agent whose policy applies" },
  server: { type: "string", value: "NAME", help: "The server's name: its tools are NAME/tool in the policy" },
  env: {
    type: "string",
    multiple: true,
    value: "NAME[=VALUE]",
    help: "A variable to give the server; it gets no others",
  },
  config: {
    type: "string",
    value: "FILE",
    help: "An MCP client's configuration file, for several servers or remote ones",
  },
  context: {
    type: "string",
    multiple: true,
    value: "KEY=VALUE",
    help: "Such as tenant=acme or user=ops; or a JSON object",
  },
  wait: {
    type: "string",
    default: "45s",
    value: "TIME",
    help: "How long a call waits for an approver before it says to call again",
  },
  sandbox: { type: "boolean", help: "Start each local server in the sandbox that the policy describes" },
  listen: { type: "string", value: "[HOST:]PORT", help: "Serve streamable HTTP, on 127.0.0.1 unless a host is named" },
  callers: { type: "string", value: "FILE", help: "The keys and tokens that may call over HTTP" },
  "allow-origin": { type: "string", multiple: true, value: "ORIGIN", help: "A web page that may call over HTTP" },
  "public-url": { type: "string", value: "URL", help: "The address that clients use, behind a proxy" },
} as const;

type Values = Invocation<typeof OPTIONS>["values"];

const contextSchema = z.looseObject({ tenant: identifier.optional(), user: identifier.optional() });

export default defineCommand({
  usage: "--agent NAME (--server NAME -- COMMAND... | --config FILE) [options]",
  details: "Give this command to an MCP client in place of the server's own. It needs GATEHOUSE_URL and GATEHOUSE_KEY.",
  options: OPTIONS,
  takesCommandLine: true,
  async run({ values, operands, commandLine }) {
    const { agent, wait, sandbox } = values;
    if (operands.length > 0) throw new UsageError("Put -- before the server's command.");
    if (!agent) throw new UsageError("Name the agent with --agent.");
    if (!DURATION.test(wait)) throw new UsageError("--wait must be a time such as 45s or 10m.");
    const context = contextOf(values.context ?? []);
    const servers = await serversOf(values, commandLine);
    await runGateway({
      agent,
      servers,
      context,
      sandbox,
      waitMs: durationMs(wait),
      http: await httpOf(values, context),
    });
  },
});

function pairOf(text: string): [name: string, value?: string] {
  const at = text.indexOf("=");
  return at < 0 ? [text] : [text.slice(0, at), text.slice(at + 1)];
}

async function serversOf({ config, server, env = [] }: Values, [command, ...args]: string[]): Promise<ServerSpec[]> {
  if (config !== undefined) {
    if (server || command || env.length > 0)
      throw new UsageError("--config takes the place of --server, --env and a command.");
    return readConfig(config, await readText(config), process.env);
  }
  if (!server || !command) throw new UsageError("Give --server NAME and its command after --, or --config FILE.");
  const fault = nameSchema.safeParse(server).error?.issues[0]?.message;
  if (fault) throw new UsageError(`--server ${fault}.`);
  const given = env.map(pairOf).map(([name, value = process.env[name]]) => {
    if (value === undefined) throw new UsageError(`--env names ${name}, which is not set.`);
    return [name, value];
  });
  return [{ name: server, command, args, env: Object.fromEntries(given) }];
}

function contextOf(texts: string[]): CallContext {
  const parts = texts.map((text) => {
    const [key, value] = pairOf(text);
    try {
      return /^\s*\{/.test(text) || !key || value === undefined
        ? contextSchema.parse(JSON.parse(text))
        : contextSchema.parse({ [key]: value });
    } catch {
      throw new UsageError(
        "--context must be KEY=VALUE or a JSON object. A tenant or user is text of 1 to 200 characters.",
      );
    }
  });
  return Object.assign({}, ...parts);
}

async function httpOf(values: Values, context: CallContext): Promise<ListenOptions | undefined> {
  const { listen, callers: file, "allow-origin": origins = [], "public-url": publicUrl } = values;
  if (listen === undefined) {
    if (file || publicUrl || origins.length > 0)
      throw new UsageError("--callers, --allow-origin and --public-url need --listen.");
    return undefined;
  }
  const [, host = "127.0.0.1", port] = /^(?:\[?(.+?)\]?:)?(\d{1,5})$/.exec(listen) ?? [];
  if (port === undefined || Number(port) > 65_535) throw new UsageError("--listen must be a port, or HOST:PORT.");
  if (!file) throw new UsageError("--listen needs --callers FILE, which says who may call.");
  const urlOf = (text: string) => {
    if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
    throw new UsageError(`"${text}" must be an address that starts with http:// or https://.`);
  };
  const { Callers, readCallers } = await import("@/lib/runtime/mcp/http/callers");
  return {
    host,
    port: Number(port),
    callers: new Callers(readCallers(file, await readText(file), process.env), context),
    origins: origins.map((origin) => urlOf(origin).origin),
    publicUrl: publicUrl === undefined ? undefined : urlOf(publicUrl),
  };
}
