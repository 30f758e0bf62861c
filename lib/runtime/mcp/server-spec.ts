import { DEFAULT_INHERITED_ENV_VARS } from "@modelcontextprotocol/client/stdio";
import type { Sandbox } from "@/lib/runtime/sandbox/sandbox";

export interface StdioSpec {
  command: string;
  args: string[];
  /** All that the server is given, beside the few variables that any program needs. */
  env: Record<string, string>;
  cwd?: string;
  /** Prepares the sandbox that it runs in, afresh for each start. */
  sandbox?(): Promise<Sandbox>;
}

export interface HttpSpec {
  url: string;
  headers: Record<string, string>;
  /** The HTTP+SSE transport of 2024. */
  isSse?: boolean;
}

/** How to reach one upstream server. */
export type ServerSpec = (StdioSpec | HttpSpec) & {
  name: string;
  /** Credentials that stand inside its address, headers or arguments. */
  embedded?: string[];
};

/** What must be scrubbed from all that the server sends. */
export function secretsOf(spec: ServerSpec): string[] {
  const given = Object.entries("url" in spec ? spec.headers : spec.env)
    .filter(([name]) => !DEFAULT_INHERITED_ENV_VARS.includes(name) && !/^(?:accept|content-type)$/i.test(name))
    .map(([, value]) => value);
  const tokens = given.map((value) => /^(?:bearer|basic|token) +(.+)/i.exec(value)?.[1]);
  const inUrls = [...given, ...("url" in spec ? [spec.url] : spec.args)].flatMap((value) => {
    const url = URL.canParse(value) ? new URL(value) : undefined;
    const query = [...(url?.searchParams ?? [])].filter(([name]) => looksSecret(name));
    return [url?.password, ...query.map(([, secret]) => secret)];
  });
  return [...new Set([...given, ...tokens, ...inUrls, ...(spec.embedded ?? [])])].filter(
    (value) => !!value,
  ) as string[];
}

export function looksSecret(name: string): boolean {
  return /key|token|secret|pass|auth|credential|dsn|ur[il]$/i.test(name);
}

/** With the runtime's key, a server could write the agent's audit log. */
export function refuseKey(spec: ServerSpec, key: string): void {
  const isNamed = "env" in spec && Object.keys(spec.env).some((name) => name.toUpperCase() === "GATEHOUSE_KEY");
  if (isNamed || JSON.stringify(spec).includes(key)) {
    throw new Error(`The server ${spec.name} would be given GATEHOUSE_KEY, which only the gateway may hold.`);
  }
}
