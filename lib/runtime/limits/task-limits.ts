import type { Decision } from "@/lib/policy/decision";
import { durationMs, sizeBytes } from "@/lib/policy/duration";
import { CALL_LIMITS, limitReached } from "@/lib/policy/limits/meters";
import type { TaskState } from "@/lib/runtime/pipeline/types";
import type { Ceilings } from "./ceilings";

const FINISH = "in one task is reached. Finish the task.";

/** A task carries its own totals, so these need no server. */
export function taskLimitReached(limits: Ceilings, task: TaskState, now: number): Decision | undefined {
  const { calls_per_task: calls, tokens_per_task: tokens, cost_per_task: cost, time_per_task: time } = limits;
  const bytes = limits.network_bytes_per_task;
  if (calls && task.calls >= calls) return limitReached("calls_per_task", calls, CALL_LIMITS.calls_per_task.words);
  if (tokens && task.tokens >= tokens) return limitReached("tokens_per_task", tokens, `tokens ${FINISH}`);
  if (cost && task.cost >= cost) return limitReached("cost_per_task", cost, `on the cost ${FINISH}`);
  if (time && now - task.startedAt >= durationMs(time)) return limitReached("time_per_task", time, FINISH);
  if (bytes && task.networkBytes >= sizeBytes(bytes)) {
    return limitReached("network_bytes_per_task", `${sizeBytes(bytes)} network bytes`, FINISH);
  }
  return undefined;
}
