import type { CallContext, Decision } from "@/lib/policy/decision";
import type { Disk } from "@/lib/policy/disk";
import type { TaskScope } from "@/lib/policy/schema/tasks";

/** Who a task is for. It all comes from the host program, never from the model. */
export interface TaskIdentity {
  agent: string;
  /** Joins everything that one request caused. Random when absent. */
  requestId?: string;
  /** The request that started this sub-agent. */
  parentRequestId?: string;
  /** The person who started the task. */
  user?: string;
  context?: CallContext;
  /** One of the policy's `tasks`. */
  type?: string;
  /** Narrows the policy for this task alone. */
  scope?: TaskScope;
}

export interface TaskOptions extends TaskIdentity {
  /** What the user asked for. */
  input?: unknown;
}

/** All that a task knows, as JSON, for `restore` in another process. */
export interface TaskState extends TaskIdentity {
  requestId: string;
  taskId: string;
  context: CallContext;
  startedAt: number;
  step: number;
  calls: number;
  tokens: number;
  cost: number;
  networkBytes: number;
  /** Whether it has read content that seems to steer the model. */
  flagged: boolean;
  /** The tools that an approver rejected, each with the reason. */
  rejected: [tool: string, reason: string][];
  /** Digests of the two-stage actions whose first stage has succeeded. */
  prepared: string[];
}

export interface Usage {
  tokens?: number;
  cost?: number;
  networkBytes?: number;
}

/** A call that waits for an approver, as JSON. It holds the real arguments, so keep it as you would keep them. */
export interface ApprovalHandle {
  approvalId: string;
  expiresAt?: string;
  task: TaskState;
  tool: string;
  args: unknown;
  reason?: string;
  context?: CallContext;
}

export interface AuthorizeOptions {
  /** The agent's own words on why, for approvers and auditors. */
  reason?: string;
  /** Added to the task's context for this call, such as `cwd`. It can't change `user` or `tenant`. */
  context?: CallContext;
  /** Ends the wait for an approver, or the running tool. */
  signal?: AbortSignal;
  /** How long to wait for an approver, in milliseconds: until the request expires when absent, not at all when false. */
  wait?: number | false;
  /** Where to follow links, expand globs and look into searched folders. This machine's disk when absent. */
  disk?: Disk;
  /** The text that a write would replace, so that the approver sees a diff. Left out past 200,000 characters. */
  currentText?: string;
  /** The host's own reason to deny the call, if it has one. Asked each time that the call is judged. */
  objection?(): string | undefined;
  /** Called when an approver has been asked. */
  onWaiting?(handle: ApprovalHandle): void;
}

export interface ReportOptions {
  /** The values of credentials that the tool holds. They are scrubbed from what it returns or throws. */
  knownSecrets?: readonly string[];
  /** The part of a result that the tool's `output` schema describes, where that is not the whole. */
  structured?(result: unknown): unknown;
}

export type CallOptions = AuthorizeOptions & ReportOptions;

/** Leave to run one call, as JSON. */
export interface Permit<Args = unknown> {
  tool: string;
  /** What must run. It differs from what was asked when `edited` or `redacted` says so. */
  args: Args;
  /** An approver changed the arguments. */
  edited: boolean;
  /** The paths of the arguments that an outbound filter changed. */
  redacted: string[];
  decision: Decision;
  approvalId?: string;
  callId: string;
  step: number;
  /** The policy version that allowed it, and what that says of the result. */
  version: number;
  digest: string;
  timeoutMs: number;
  maxOutputBytes: number;
  returns?: readonly string[];
  /** What the task has prepared once this call succeeds. */
  prepares?: string[];
}

/** What only the tool knows of its run. */
export interface RunFacts extends Usage {
  exitCode?: number;
  /** Marks a result that describes a failure, such as MCP's `isError`. */
  failed?: boolean;
}

export type Ending<Result = unknown> = RunFacts & { durationMs?: number } & ({ result: Result } | { error: unknown });

export interface RunContext<Args = unknown> {
  /** Fires at the tool's time-out, and when the call or its task is cancelled. */
  readonly signal: AbortSignal;
  readonly permit: Permit<Args>;
  /** Adds to the call's result event. */
  report(facts: RunFacts): void;
}

export type Tool<Args, Result> = (args: Args, context: RunContext<Args>) => Result | PromiseLike<Result>;

export interface Completed<Args, Result> extends Permit<Args> {
  /** What the model may see. A policy's `returns` or a redaction can leave it narrower than its type. */
  result: Result;
}
