import { maskSecrets } from "@/lib/filters";
import { FIELD_LIMITS } from "@/lib/ledger/prepare";
import type { LoadedAgent } from "@/lib/runtime/bundle/agents";
import { messageOf, WithheldError } from "@/lib/runtime/errors";
import { textOf } from "@/lib/runtime/text";
import type { Run } from "./execute";
import { type EventFields, measure, type RunningTask } from "./running-task";
import type { Permit, ReportOptions } from "./types";

/** Well past what the log keeps, so that a secret which starts in the excerpt is seen whole and masked. */
const EXCERPT_SCAN = 8 * FIELD_LIMITS.excerpt;

/** What the caller gets: a result to return or an error to throw. */
export interface Delivery {
  isError: boolean;
  value: unknown;
}

/** The pipeline's second half: filter what the tool returned or threw, and record it. */
export function report(task: RunningTask, permit: Permit, run: Run, options: ReportOptions): Delivery {
  const { tool, callId: call_id, step, version, digest } = permit;
  const { exitCode, failed } = run.facts;
  const spent = task.spend(run.facts);
  const duration = measure(run.durationMs);
  const event: EventFields = {
    type: "result",
    call_id,
    step,
    tool,
    version,
    digest,
    tier: permit.decision.tier,
    approval_id: permit.approvalId,
    status: run.status === "ok" && failed ? "error" : run.status,
    exit_code: Number.isSafeInteger(exitCode) ? exitCode : undefined,
    duration_ms: duration && Math.round(duration * 1000) / 1000,
    tokens: spent.tokens,
    cost: spent.cost,
    detail: spent.networkBytes === undefined ? undefined : { network_bytes: spent.networkBytes },
  };

  // The tool has run, so an outdated policy's filters are better than none.
  const agent = task.session.source.held?.agents.get(task.state.agent);
  let delivery: Delivery;
  if (run.status === "timeout" || run.status === "cancelled") {
    delivery = { isError: true, value: run.value };
  } else if (typeof agent !== "object") {
    delivery = withheld("The result was withheld: there is no longer a policy to filter it by.");
  } else if (run.status === "ok") {
    delivery = filterResult(task, agent, permit, run.value, options);
  } else {
    delivery = filterError(task, agent, permit, run.value, options);
  }

  if (delivery.isError) event.error = messageOf(delivery.value).slice(0, EXCERPT_SCAN);
  if (run.status === "ok") {
    const { text, bytes } = describe(run.value);
    event.output_bytes = bytes;
    if (delivery.isError) event.status = "withheld";
    else event.excerpt = (delivery.value === run.value ? text : describe(delivery.value).text)?.slice(0, EXCERPT_SCAN);
  }
  if (permit.prepares && event.status === "ok") task.state.prepared.push(...permit.prepares);
  task.recordIfAble(event);
  return delivery;
}

function withheld(reason: string): Delivery {
  return { isError: true, value: new WithheldError(reason) };
}

function describe(value: unknown): { text?: string; bytes: number } {
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return { bytes: value.byteLength };
  const text = textOf(value);
  return { text: text || undefined, bytes: Buffer.byteLength(text) };
}

function filterResult(task: RunningTask, agent: LoadedAgent, permit: Permit, result: unknown, options: ReportOptions) {
  const { tool, returns, maxOutputBytes: maxBytes } = permit;
  const filtered = agent.filters.inbound(result, { tool, returns, maxBytes, knownSecrets: options.knownSecrets });
  const misfit = filtered.blocked ? undefined : misfitOf(agent, tool, result, options);
  if (misfit) {
    filtered.hits.push({ filter: "output", action: "block", mode: "enforce", path: "", context: misfit });
    filtered.blocked = `The result was withheld: it is not of the shape that the policy declares (${misfit}).`;
  }
  if (filtered.hits.length > 0) task.recordHits("in", filtered.hits, about(permit));
  if (filtered.blocked) return withheld(`${tool} ran. ${filtered.blocked}`);
  task.state.flagged ||= filtered.flagged;
  return { isError: false, value: filtered.value };
}

function misfitOf(agent: LoadedAgent, tool: string, result: unknown, { structured }: ReportOptions) {
  try {
    const misfit = agent.policy.outputFault(tool, structured ? structured(result) : result);
    // It can quote the result's keys.
    return misfit && maskSecrets(misfit).value.slice(0, 200);
  } catch {
    return "it could not be checked";
  }
}

/** An error reaches the model too. A clean one is passed on as it is, so that `instanceof` still works. */
function filterError(task: RunningTask, agent: LoadedAgent, permit: Permit, error: unknown, options: ReportOptions) {
  const inbound = (value: unknown) =>
    agent.filters.inbound(value, {
      tool: permit.tool,
      maxBytes: permit.maxOutputBytes,
      knownSecrets: options.knownSecrets,
    });
  const whole = inbound(error);
  const isClean = whole.value === error && !whole.blocked;
  const message = isClean ? whole : inbound(messageOf(error));
  task.recordHits("in", whole.hits, about(permit));
  task.state.flagged ||= whole.flagged || message.flagged;
  if (isClean) return { isError: true, value: error };
  if (message.blocked) return withheld(`${permit.tool} failed. ${message.blocked}`);
  const { message: _message, ...fields } =
    typeof whole.value === "object" ? { message: "", ...whole.value } : { message: "" };
  return { isError: true, value: Object.assign(new Error(textOf(message.value)), fields) };
}

function about({ tool, callId, step, version, digest }: Permit) {
  return { call_id: callId, step, tool, version, digest };
}
