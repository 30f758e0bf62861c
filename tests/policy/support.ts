import { compilePolicy } from "@/lib/policy";

export const takes = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
export const text = { type: "string" };
export const number = { type: "number" };

/** A policy with the built-in tools granted, so that only its tables decide. */
export function withTables(tables) {
  const names = ["read_file", "write_file", "run_command", "http_request"];
  const tools = Object.fromEntries(names.map((name) => [name, { tier: "low" }]));
  const policy = compilePolicy({ agent: "probe", workspace: "/ws/app", tools, ...tables });
  const tierOf = (tool, key) => (value, context?, options?) =>
    policy.decide({ tool, args: { [key]: value }, context }, options).tier;
  return {
    policy,
    read: tierOf("read_file", "path"),
    write: tierOf("write_file", "path"),
    run: tierOf("run_command", "command"),
    get: tierOf("http_request", "url"),
  };
}

export function withTool(tool, rest = {}) {
  const policy = compilePolicy({ agent: "probe", workspace: "/ws/app", tools: { t: tool }, ...rest });
  return Object.assign((args, context?) => policy.decide({ tool: "t", args, context }).tier, { policy });
}

/** Rows of "tier  input", as arguments for `test.each`. */
export function rows(table) {
  return table
    .trim()
    .split("\n")
    .map((row) => {
      const [, tier, input] = /^\s*(\w+)\s+(.*)$/.exec(row) ?? [];
      return [input.replaceAll("⏎", "\n"), tier];
    });
}
