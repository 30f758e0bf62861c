import type { Connection } from "@/lib/runtime/settings";

export type Args = Record<string, unknown>;

export interface ToolUse {
  /** As the policy names it. */
  tool: string;
  args: Args;
  /** The host's id for the call. Without one, a result is paired with its call by name and arguments. */
  id?: string;
  /** The name to pair by, where the host's two events don't name the tool alike. */
  alias?: string;
}

export interface CallEvent extends ToolUse {
  kind: "call";
  /** What the host does with changed arguments. Absent if it can't take them. */
  changes?: "replace" | "merge";
  /** The host may have announced this very command under another event already. */
  mayRepeat?: boolean;
}

export interface ResultEvent extends ToolUse {
  kind: "result";
  result?: unknown;
  error?: string;
  failed?: boolean;
  exitCode?: number;
  durationMs?: number;
}

/** What happened in a host, in the same words for all of them. */
export type HookEvent =
  | CallEvent
  | ResultEvent
  | { kind: "prompt"; text?: string }
  | { kind: "note"; role: string; text: string }
  | { kind: "finish"; text?: string; error?: string };

export interface Origin {
  session: string;
  /** The host's id for the prompt that is being worked on. */
  prompt?: string;
  cwd: string;
  workspace?: string;
  user?: string;
  subagent?: string;
}

/** Empty when Gatehouse has nothing to say. */
export interface Verdict {
  /** Why the call may not run, or its result may not be seen. */
  refusal?: string;
  approved?: boolean;
  /** What must run, or be shown, in place of the original. */
  args?: Args;
  result?: unknown;
  /** What the model should know about a change to its call. */
  notice?: string;
}

/** From a hook to the background process, as one line of JSON. */
export interface HookRequest {
  connection: Connection;
  host: string;
  agent: string;
  origin: Origin;
  context: Record<string, string>;
  event: HookEvent;
  /** When to stop waiting for an approver, in milliseconds since 1970. */
  waitUntil: number;
}

export type HookReply = { verdict: Verdict } | { failure: string };
