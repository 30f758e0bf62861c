import { randomUUID } from "node:crypto";
import type { Decision } from "@/lib/policy/decision";
import { isObject } from "@/lib/policy/json";
import { WithheldError } from "@/lib/runtime/errors";
import { jsonOrText } from "@/lib/runtime/frameworks/shared";
import type { HookRequest, ResultEvent, Verdict } from "@/lib/runtime/hooks/protocol";
import type { Permit } from "@/lib/runtime/pipeline/types";
import type { Task } from "@/lib/runtime/task";
import type { Conversation } from "./conversation";

export async function filterResult(
  conversation: Conversation,
  request: HookRequest,
  event: ResultEvent,
): Promise<Verdict> {
  const { result, error, exitCode, durationMs } = event;
  const call = conversation.close(event);
  const task = conversation.taskOf(request, call?.requestId);
  const permit = call?.permit ?? unjudged(conversation, request.agent, task, event.tool);
  const facts = { exitCode, durationMs, failed: event.failed || (isObject(result) && result.isError === true) };
  const notice = call?.notice;
  try {
    const ending = error === undefined ? { ...facts, result } : { ...facts, error };
    const filtered = await task.report(permit, ending, { structured, knownSecrets: [request.connection.key] });
    return { result: filtered === result ? undefined : filtered, notice };
  } catch (thrown) {
    if (thrown instanceof WithheldError) return { refusal: thrown.reason, notice };
    // No host lets a hook change a tool's error.
    if (error !== undefined) return { notice };
    throw thrown;
  }
}

/** A result whose call this hook never saw is still filtered and logged, with no tier. */
function unjudged({ gatehouse }: Conversation, name: string, task: Task, tool: string): Permit {
  const agent = gatehouse.agent(name);
  if (!agent) throw new Error(`No policy is in force for the agent ${name}.`);
  task.note({ role: "hook", text: `The host reported a result of ${tool} that has no decision on record.` });
  const { version, digest } = agent;
  const call = { tool, args: undefined, edited: false, redacted: [], callId: randomUUID(), step: task.save().step };
  return { ...call, ...agent.tool(tool), version, digest, decision: {} as Decision };
}

/** Hosts pass an MCP result's structured part on as JSON text. */
function structured(result: unknown): unknown {
  if (!isObject(result) || !Array.isArray(result.content)) return jsonOrText(result);
  return result.structuredContent ?? jsonOrText(result.content[0]?.text);
}
