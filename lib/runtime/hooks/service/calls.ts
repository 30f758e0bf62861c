import { resolve } from "node:path";
import { RefusedError } from "@/lib/runtime/errors";
import { editNotice } from "@/lib/runtime/frameworks/shared";
import type { Args, CallEvent, HookRequest, Verdict } from "@/lib/runtime/hooks/protocol";
import type { Permit } from "@/lib/runtime/pipeline/types";
import { replacedText } from "@/lib/runtime/replaced-text";
import { type Conversation, digestOf } from "./conversation";
import { planSearch } from "./searches";

const MAX_NOTICE = 2000;
/** After these, a request that was opened may still be open. */
const UNANSWERED = new Set(["pending", "cancelled", "unavailable"]);

export async function judgeCall(
  conversation: Conversation,
  request: HookRequest,
  event: CallEvent,
  signal: AbortSignal,
): Promise<Verdict> {
  const { tool, id, alias = tool } = event;
  if (event.mayRepeat && isRepeat(conversation, event)) return {};
  const context = conversation.contextOf(request);
  const {
    args,
    disk,
    objection,
    notice: searchNotice,
  } = planSearch(conversation.gatehouse, request.agent, event, context);

  // "It's approved now, go on" is a new prompt, but the request belongs to the one that asked.
  const asking = digestOf([tool, args, context.cwd]);
  const task = conversation.taskOf(request, conversation.asked.get(asking));
  let permit: Permit<Args>;
  try {
    permit = await task.authorize(tool, args, {
      context,
      disk,
      objection,
      signal,
      wait: Math.max(1, request.waitUntil - Date.now()),
      reason: typeof args.description === "string" && !tool.includes("/") ? args.description : undefined,
      get currentText() {
        return currentTextOf(event, context.cwd);
      },
      onWaiting() {
        conversation.asked.set(asking, task.requestId);
        conversation.save();
      },
    });
  } catch (error) {
    if (!(error instanceof RefusedError)) throw error;
    if (!UNANSWERED.has(error.code)) conversation.asked.delete(asking);
    return { refusal: error.reason };
  }
  conversation.asked.delete(asking);

  const isChanged = args !== event.args || permit.edited || permit.redacted.length > 0;
  if (isChanged && !canRun(event, permit.args)) {
    const cause = permit.edited ? "An approver changed the arguments" : "A filter redacted the arguments";
    const refusal = `${cause}, which this host can't apply, so ${tool} did not run. Call it with ${JSON.stringify(permit.args)}.`;
    await task.report(permit, { error: new Error(refusal) }).catch(() => {});
    return { refusal };
  }
  const notice = (editNotice(permit) ?? redactionNotice(permit) ?? searchNotice)?.slice(0, MAX_NOTICE);
  conversation.open.push({
    id,
    name: alias,
    digest: digestOf(permit.args),
    requestId: task.requestId,
    permit: { ...permit, args: undefined },
    notice,
    command: tool === "Shell" && !event.mayRepeat ? digestOf([permit.args.command]) : undefined,
  });
  return { approved: permit.approvalId ? true : undefined, args: isChanged ? permit.args : undefined, notice };
}

function isRepeat({ open }: Conversation, { args }: CallEvent): boolean {
  const command = digestOf([args.command]);
  const call = open.findLast((one) => one.command === command);
  if (call) call.command = undefined;
  return call !== undefined;
}

/** A host that merges would keep an argument that the approver took out. */
function canRun({ changes, args }: CallEvent, changed: Args): boolean {
  return changes === "merge" ? Object.keys(args).every((name) => Object.hasOwn(changed, name)) : changes === "replace";
}

function redactionNotice({ redacted }: Permit): string | undefined {
  return redacted.length > 0 ? `A filter redacted part of ${redacted.join(", ")} before the call ran.` : undefined;
}

function currentTextOf({ tool, args: { file_path: path } }: CallEvent, cwd: string): string | undefined {
  const isWrite = (tool === "Write" || tool === "write_file") && typeof path === "string";
  return isWrite ? replacedText(resolve(cwd, path)) : undefined;
}
