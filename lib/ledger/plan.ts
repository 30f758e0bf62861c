import type { LoggedCall } from "./calls";
import type { PlanStep, StoredEvent } from "./event";

export interface PlanOutcome {
  plan: StoredEvent;
  steps: (PlanStep & { calls: LoggedCall[] })[];
  /** Calls of tools that the plan did not name. */
  unplanned: LoggedCall[];
}

/** Holds each call to the plan that its task had stated last. A task that stated none has nothing unplanned. */
export function comparePlans(events: StoredEvent[], calls: Map<string, LoggedCall>): PlanOutcome[] {
  const outcomes: PlanOutcome[] = [];
  const current = new Map<string | undefined, PlanOutcome>();
  for (const event of events) {
    if (event.type === "plan") {
      const steps = (event.steps ?? []).map((step) => ({ ...step, calls: [] }));
      const outcome = { plan: event, steps, unplanned: [] };
      outcomes.push(outcome);
      current.set(event.task_id, outcome);
    }
    const call = calls.get(event.id);
    const outcome = call?.start === event && current.get(event.task_id);
    if (!outcome) continue;
    const named = outcome.steps.filter(({ tool }) => tool === call.tool);
    const step = named.find((step) => step.calls.length === 0) ?? named.at(-1);
    (step?.calls ?? outcome.unplanned).push(call);
  }
  return outcomes;
}
