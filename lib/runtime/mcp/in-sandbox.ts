import { homedir } from "node:os";
import type { Gatehouse } from "@/lib/runtime/gatehouse";
import type { TaskIdentity } from "@/lib/runtime/pipeline/types";
import type { ServerSpec } from "./server-spec";

/** Each start of the server is a request of its own, which holds its connections and writes. */
export function inSandbox(spec: ServerSpec, gatehouse: Gatehouse, { agent, context }: TaskIdentity): ServerSpec {
  if ("url" in spec) return spec;
  const { name, command, args, env, cwd } = spec;
  async function sandbox() {
    const { openSandbox } = await import("@/lib/runtime/sandbox/sandbox");
    const here = { workspace: process.cwd(), cwd: process.cwd(), home: homedir(), ...context };
    const task = gatehouse.task({ agent, context: here, input: `The server ${name} starts in the sandbox.` });
    return openSandbox(task, { tool: name, argv: [command, ...args], env, cwd });
  }
  return { ...spec, sandbox };
}
