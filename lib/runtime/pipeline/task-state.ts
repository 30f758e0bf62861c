import { randomUUID } from "node:crypto";
import { snapshot } from "./snapshot";
import type { TaskIdentity, TaskState } from "./types";

const IDENTIFIER = /^[^\p{Cc}\p{Cs}]{1,200}$/u;

/** Checked now, because the server would refuse the task's events only after its tools had run. */
function checkIdentifier(name: string, value: unknown): void {
  if (typeof value === "string" && value.length <= 200 && IDENTIFIER.test(value)) return;
  throw new TypeError(`A task's ${name} must be text of 1 to 200 characters, with no control characters.`);
}

export function newTaskState(identity: TaskIdentity): TaskState {
  const { agent, requestId = randomUUID(), parentRequestId, type } = identity;
  const context = snapshot(identity.context ?? {}, "context");
  const user = identity.user ?? context.user;
  checkIdentifier("agent", agent);
  for (const [name, value] of Object.entries({ requestId, parentRequestId, type, user, tenant: context.tenant })) {
    if (value !== undefined) checkIdentifier(name, value);
  }
  if (user !== undefined) context.user = user;
  return {
    agent,
    requestId,
    parentRequestId,
    user,
    context,
    type,
    scope: identity.scope === undefined ? undefined : snapshot(identity.scope, "scope"),
    taskId: randomUUID(),
    startedAt: Date.now(),
    step: 0,
    calls: 0,
    tokens: 0,
    cost: 0,
    networkBytes: 0,
    flagged: false,
    rejected: [],
    prepared: [],
  };
}
