import type { ComponentType, ReactNode } from "react";
import { Code } from "@/components/ui/code-block";
import { GrantTools } from "./grant-tools";
import {
  type Connection,
  gatewayConfig,
  gatewayPolicy,
  hookCommand,
  runCommand,
  starterPolicy,
  starterProgram,
} from "./starter";

export interface WayStep {
  title: string;
  text?: ReactNode;
  Body?: ComponentType<{ agent: string }>;
  code?: { label: string; holdsKey?: true; of(connection: Connection): string };
}

interface Way {
  label: string;
  description: string;
  /** Whether the user needs the `gatehouse` command, rather than the package in a project. */
  isGlobal: boolean;
  policy(agent: string): Promise<string>;
  steps: WayStep[];
}

export const WAYS = {
  sdk: {
    label: "My own code",
    description: "Put a Node.js program under a policy.",
    isGlobal: false,
    policy: async (agent) => starterPolicy(agent),
    steps: [
      {
        title: "Wrap your tool calls",
        text: (
          <>
            Save this as <Code>agent.mjs</Code>.
          </>
        ),
        code: { label: "program", of: ({ agent }) => starterProgram(agent) },
      },
      { title: "Run it with its key", code: { label: "run command", holdsKey: true, of: runCommand } },
    ],
  },
  mcp: {
    label: "An MCP server",
    description: "Put the gateway between an MCP client and its server.",
    isGlobal: true,
    policy: async (agent) => gatewayPolicy(agent),
    steps: [
      {
        title: "Give your client the gateway",
        text: (
          <>
            Use this in place of the server's entry, with the server's own command after <Code>--</Code>.
          </>
        ),
        code: { label: "client configuration", holdsKey: true, of: gatewayConfig },
      },
      {
        title: "Grant the tools that it needs",
        Body: GrantTools,
      },
    ],
  },
  hook: {
    label: "A coding agent",
    description: "Govern Claude Code, Codex, Gemini CLI or Cursor by its hooks.",
    isGlobal: true,
    policy: async (agent) => (await import("@/lib/policy/templates")).CODING_TEMPLATE.source(agent),
    steps: [
      {
        title: "Install the hook",
        text: (
          <>
            For the others, say <Code>codex</Code>, <Code>gemini</Code> or <Code>cursor</Code>.
          </>
        ),
        code: { label: "hook command", holdsKey: true, of: hookCommand },
      },
      { title: "Give it a task", text: "Start the coding agent again, in a project, and ask it for anything." },
    ],
  },
} satisfies Record<string, Way>;

export type WayName = keyof typeof WAYS;
