import type { DecideRequest } from "@/lib/contracts/decisions";
import { argumentsDigest, sha256 } from "@/lib/ledger/digest";
import type { Policy } from "@/lib/policy";
import { type Stage, stageNeeded, stagesPrepared } from "@/lib/policy/stages";
import { readBody } from "@/lib/server/audit/event-store";
import type { Transaction } from "@/lib/server/platform/database";
import type { Services } from "@/lib/server/services";

interface StageFacts {
  unprepared?: boolean;
  prepares?: string[];
  /** For a commit that is prepared. */
  spendPreparation?: SpendPreparation;
}

/** Uses up one of the call's preparations. False when other commits have just taken them all. */
export type SpendPreparation = (db: Transaction) => Promise<boolean>;

/** Whether a commit follows its prepare call. The log is what knows, whichever runtime or replica judged that call. */
export async function stageFacts(
  services: Services,
  environment: string,
  request: DecideRequest,
  { document }: Policy,
  digestKey: string,
): Promise<StageFacts> {
  const { tool, args = {}, attempt_id } = request;
  const digestOf = (stage: Stage) => argumentsDigest(digestKey, stage);
  const prepares = stagesPrepared(document, tool, args)?.map(digestOf);
  const needed = stageNeeded(document, tool, args);
  if (!needed) return { prepares };

  // A try that is repeated after a lost answer gets the preparation that it has spent.
  const spender = attempt_id === undefined ? null : argumentsDigest(digestKey, [attempt_id, args]);
  const preparer = document.tools?.[tool]?.after?.tool;
  const ids = await preparationsOf(services, environment, request, preparer, digestOf(needed));
  const spent = await services.db.spentPreparation.findMany({ where: { id: { in: ids } } });
  if (spender && spent.some((row) => row.spender === spender)) return { prepares };
  const taken = new Set(spent.map(({ id }) => id));
  const free = ids.filter((id) => !taken.has(id));
  if (free.length === 0) return { prepares, unprepared: true };
  return { prepares, spendPreparation: (db: Transaction) => spendOne(db, free, spender) };
}

/** An id for each of the task's allowed calls that prepared this stage and did not fail. */
async function preparationsOf(
  { db }: Services,
  environment: string,
  { agent, request_id, task_id }: DecideRequest,
  tool: string | undefined,
  stage: string,
): Promise<string[]> {
  const OR = [
    { type: "decision", outcome: "allow", body: { contains: stage } },
    { type: "result", OR: [{ status: null }, { status: { not: "ok" } }] },
  ];
  const rows = await db.event.findMany({
    where: { requestId: request_id, environment, agent, tool, OR },
    select: { type: true, callId: true, hash: true, body: true },
  });
  const failed = new Set(rows.flatMap(({ type, callId }) => (type === "result" && callId) || []));
  return rows.flatMap(({ type, callId, hash, body }) => {
    const event = readBody(body);
    const isSound = type === "decision" && event.prepares?.includes(stage) && !failed.has(callId ?? "");
    if (!isSound || event.task_id !== task_id) return [];
    return sha256(JSON.stringify([environment, agent, request_id, task_id, stage, callId ?? hash]));
  });
}

async function spendOne(db: Transaction, ids: string[], spender: string | null): Promise<boolean> {
  for (const id of ids) {
    const { count } = await db.spentPreparation.createMany({ data: { id, spender }, skipDuplicates: true });
    if (count > 0 || (spender && (await db.spentPreparation.count({ where: { id, spender } })) > 0)) return true;
  }
  return false;
}
