import { randomUUID } from "node:crypto";
import * as z from "zod";
import { formatProblem } from "@/lib/policy/reading/problems";
import { shapeProblems } from "@/lib/policy/reading/shape";
import { type TaskScope, taskScope } from "@/lib/policy/schema/tasks";
import { expectObject, unknownOption } from "@/lib/runtime/misuse";
import { snapshot } from "./snapshot";
import type { TaskIdentity, TaskState } from "./types";

const IDENTIFIER = /^[^\p{Cc}\p{Cs}]{1,200}$/u;

/** Checked now, because the server would refuse the task's events only after its tools had run. */
function checkIdentifier(name: string, value: unknown): void {
  if (typeof value === "string" && value.length <= 200 && IDENTIFIER.test(value)) return;
  throw new TypeError(`A task's ${name} must be text of 1 to 200 characters, with no control characters.`);
}

const OPTIONS = ["agent", "requestId", "parentRequestId", "user", "input", "context", "type", "scope"];

const scoped = z.object({ scope: taskScope });

/** A misspelt key would narrow nothing. */
function checkedScope(given: TaskScope): TaskScope {
  const scope = snapshot(given, "scope");
  const { error } = scoped.safeParse({ scope });
  if (!error) return scope;
  const [problem] = shapeProblems(scoped, { scope }, error.issues);
  throw new TypeError(`A task's scope is not valid. ${problem && formatProblem(problem)}`);
}

export function newTaskState(identity: TaskIdentity): TaskState {
  expectObject(identity, 'gatehouse.task({ agent: "support" })');
  if ("tenant" in identity) throw new TypeError("A task's tenant goes under context, as in { context: { tenant } }.");
  const misuse = unknownOption(identity, OPTIONS, "a task");
  if (misuse) throw new TypeError(misuse);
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
    scope: identity.scope === undefined ? undefined : checkedScope(identity.scope),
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
