export { ApiError } from "@/lib/client";
export type { PlanStep } from "@/lib/ledger/event";
export type { Policy } from "@/lib/policy/compile";
export type { Call, CallContext, Decision, Outcome, Tier } from "@/lib/policy/decision";
export { compilePolicy } from "@/lib/policy/reading/policy";
export { PolicyError } from "@/lib/policy/reading/problems";
export { type ConnectOptions, connect } from "./connect";
export {
  ApprovalPendingError,
  GatehouseError,
  type RefusalCode,
  RefusedError,
  ToolTimeoutError,
  WithheldError,
} from "./errors";
export { guardAiTools } from "./frameworks/ai-sdk";
export { langChainGuard } from "./frameworks/langchain";
export { guardOpenAiTools } from "./frameworks/openai-agents";
export type { Gatehouse } from "./gatehouse";
export * from "./guards";
export type { RollbackOutcome } from "./loop/rollbacks";
export type * from "./pipeline/types";
export type { Artifact, Finished, FinishOptions, Task } from "./task";
