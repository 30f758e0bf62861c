import type { Command } from "./command";

interface CommandEntry {
  summary: string;
  load(): Promise<{ default: Command }>;
  /** The exit code of every failure, usage errors included, for a caller to whom other codes mean "carry on". */
  failureCode?: number;
  /** It serves whoever reads its output, and ends when they leave. */
  answersOnStdout?: boolean;
}

/** Each file is loaded only when its command runs, so that no command pays for another's start. */
export const COMMANDS: Record<string, CommandEntry> = {
  check: { summary: "Validate and lint policies, and run their tests", load: () => import("./check") },
  decide: { summary: "Judge calls from standard input by a policy", load: () => import("./decide") },
  import: { summary: "Make one policy from files in other formats", load: () => import("./import") },
  export: { summary: "Write a policy's files into a folder", load: () => import("./export") },
  filter: { summary: "Run standard input through a policy's filters", load: () => import("./filter") },
  drill: { summary: "Try misbehaviours on a policy, and say what gets through", load: () => import("./drill") },
  mcp: { summary: "Govern MCP servers through a gateway", load: () => import("./mcp"), answersOnStdout: true },
  hook: {
    summary: "Govern Claude Code, Codex, Gemini CLI or Cursor",
    load: () => import("./hook"),
    failureCode: 2,
    answersOnStdout: true,
  },
  apply: { summary: "Publish policies", load: () => import("./apply") },
  exec: { summary: "Judge a command, and run it in the sandbox", load: () => import("./exec") },
  run: { summary: "Give an agent a task, and run it under its policy", load: () => import("./run") },
  rollback: { summary: "Undo an agent's writes on this machine", load: () => import("./rollback") },
  "export-log": { summary: "Export the audit log, or a checkpoint of it", load: () => import("./export-log") },
  verify: { summary: "Check an audit export, offline", load: () => import("./verify") },
};
