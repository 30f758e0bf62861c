import { type Decision, decisionAt } from "@/lib/policy/decision";
import type { ApprovalHandle } from "./pipeline/types";
import { textOf } from "./text";

export type RefusalCode =
  "denied" | "blocked" | "limited" | "unavailable" | "cancelled" | "rejected" | "expired" | "pending";

/** Its message is a sentence that can be handed to the model as it is. */
export abstract class GatehouseError extends Error {
  abstract readonly code: RefusalCode | "timeout" | "withheld";

  get reason(): string {
    return this.message;
  }
}

/** The tool did not run. */
export class RefusedError extends GatehouseError {
  override name = "RefusedError";

  constructor(
    readonly code: RefusalCode,
    readonly decision: Decision,
    readonly approvalId?: string,
  ) {
    super(decision.reason);
  }
}

export function refusal(code: RefusalCode, reason: string, rule?: string): RefusedError {
  return new RefusedError(code, decisionAt("deny", reason, rule));
}

/** The tool did not run, and its request is still open. Pass `handle` to `resume`, in any process. */
export class ApprovalPendingError extends RefusedError {
  override name = "ApprovalPendingError";
  declare readonly handle: ApprovalHandle;

  constructor(decision: Decision, handle: ApprovalHandle) {
    super("pending", decision, handle.approvalId);
    // It holds the real arguments, which must not reach a log along with the error.
    Object.defineProperty(this, "handle", { value: handle });
  }
}

/** The tool was started and told to stop. It may have had its effect. */
export class ToolTimeoutError extends GatehouseError {
  override name = "ToolTimeoutError";
  readonly code = "timeout";
}

/** The tool ran, or the task finished, but a filter keeps back what came of it. */
export class WithheldError extends GatehouseError {
  override name = "WithheldError";
  readonly code = "withheld";
}

export function messageOf(error: unknown): string {
  return textOf(error instanceof Error ? error.message : error);
}
