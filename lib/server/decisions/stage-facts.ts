import type { DecideRequest } from "@/lib/contracts/decisions";
import { argumentsDigest } from "@/lib/ledger/digest";
import type { Policy } from "@/lib/policy";
import { type Stage, stageNeeded, stagesPrepared } from "@/lib/policy/stages";
import { readBody } from "@/lib/server/audit/event-store";
import type { Services } from "@/lib/server/services";

interface StageFacts {
  unprepared?: boolean;
  prepares?: string[];
}

/** Whether a commit follows its prepare call. The log is what knows, whichever runtime or replica judged that call. */
export function stageFacts(
  { db }: Services,
  environment: string,
  { agent, tool, args = {}, request_id, task_id }: DecideRequest,
  { document }: Policy,
  digestKey: string,
): StageFacts | Promise<StageFacts> {
  const digestOf = (stage: Stage) => argumentsDigest(digestKey, stage);
  const prepares = stagesPrepared(document, tool, args)?.map(digestOf);
  const needed = stageNeeded(document, tool, args);
  if (!needed) return { prepares };

  const where = { requestId: request_id, environment, agent, tool: document.tools?.[tool]?.after?.tool };
  return db.event.findMany({ where, select: { body: true } }).then((rows) => {
    const events = rows.map(({ body }) => readBody(body)).filter((event) => event.task_id === task_id);
    const failed = new Set(
      events.flatMap(({ type, status, call_id }) => (type === "result" && status !== "ok" && call_id) || []),
    );
    const digest = digestOf(needed);
    const isPrepared = events.some(
      (event) => event.outcome === "allow" && event.prepares?.includes(digest) && !failed.has(event.call_id ?? ""),
    );
    return { prepares, unprepared: !isPrepared };
  });
}
