import type { ReviewedArtifact, RollbackStatus } from "@/lib/contracts/task-reviews";
import { maskForLog } from "@/lib/filters/mask";
import { sha256 } from "@/lib/ledger/digest";
import type { StoredEvent } from "@/lib/ledger/event";
import type { Change } from "@/lib/server/platform/change";
import { found, Problem } from "@/lib/server/platform/http/problem";
import { type Handler, requestSignal } from "@/lib/server/platform/http/route";
import { longPoll } from "@/lib/server/platform/long-poll";
import { wholeList } from "@/lib/server/platform/page";
import type { Services } from "@/lib/server/services";
import { requireReviewer } from "./reviewers";
import { about, eventsOf, isSameAgentsRequest, type TaskKey, taskOf, writeIdOf } from "./task-events";

/** The subject of the news that wakes runtimes. Reviews that merely open or are accepted leave them asleep. */
const ASKED = "rollback asked";

interface WriteKey {
  task: TaskKey;
  writeId: string;
}

export interface KnownRollback extends WriteKey {
  state: NonNullable<ReviewedArtifact["rollback"]>;
}

interface Write extends WriteKey {
  event: StoredEvent;
  place: number;
}

/** An undo is logged as a task of its own, in the request of the write. */
const isSameWrite = (one: WriteKey, other: WriteKey) =>
  one.writeId === other.writeId && isSameAgentsRequest(one.task, other.task);

/** What people asked for, and what the log says was undone on a runtime's machine, asked or not. */
export async function rollbacksOf({ db, sql }: Services, requestIds: string[]): Promise<KnownRollback[]> {
  const [rows, notes] = await Promise.all([
    db.rollback.findMany({ where: { requestId: { in: requestIds } } }),
    eventsOf(sql, requestIds, ["note"]),
  ]);
  const known = rows.map((row): KnownRollback => {
    const status = row.status as RollbackStatus;
    const reason = row.reason ? JSON.parse(row.reason) : undefined;
    return {
      task: row,
      writeId: row.writeId,
      state: { status, asked_by: row.askedBy, reason, at: row.changedAt.toISOString() },
    };
  });
  for (const note of notes) {
    const writeId = writeIdOf(note);
    if (!writeId) continue;
    const write = { task: taskOf(note), writeId };
    const asked = known.find((other) => isSameWrite(other, write));
    const state = { status: "done", asked_by: asked?.state.asked_by, at: note.occurred_at } as const;
    if (asked) asked.state = state;
    else known.push({ ...write, state });
  }
  return known;
}

/** The request's guarded writes that have not been undone, oldest first. */
export async function standingWrites(services: Services, requestId: string): Promise<Write[]> {
  const [events, rollbacks] = await Promise.all([
    eventsOf(services.sql, [requestId], ["artifact"]),
    rollbacksOf(services, [requestId]),
  ]);
  const undone = rollbacks.filter(({ state }) => state.status === "done");
  return events.flatMap((event, place) => {
    const writeId = writeIdOf(event);
    const write = writeId && { task: taskOf(event), writeId, event, place };
    return write && !undone.some((other) => isSameWrite(other, write)) ? write : [];
  });
}

/** A write that is asked for already is left as it is. */
export async function askToRollBack(change: Change, writes: Write[], { email }: { email: string }, note?: string) {
  const asked = { status: "asked", askedBy: email, reason: null, changedAt: new Date() };
  for (const { task, writeId, place, event } of writes) {
    const again = await change.tx.rollback.updateMany({ where: { ...task, writeId, status: "refused" }, data: asked });
    const first = await change.tx.rollback.createMany({
      data: [{ ...task, writeId, place, ...asked }],
      skipDuplicates: true,
    });
    if (again.count + first.count === 0) continue;
    const detail = { name: event.text, write_id: writeId };
    change.record({ type: "review", ...about(task), status: "rollback_asked", actor: email, text: note, detail });
  }
  if (writes.length > 0) change.announce("reviews", ASKED);
}

export const askForOne: Handler<"POST /api/v1/requests/{request_id}/rollbacks"> = async (services, request) => {
  const { person, params, body } = request;
  const writes = await standingWrites(services, params.request_id);
  const write = found(
    writes.find(({ event }) => event.id === body.event_id),
    "such write in this request, or it is rolled back already",
  );
  await requireReviewer(services, person, { ...write.task, tenant: write.event.tenant });
  await services.change((change) => askToRollBack(change, [write], person, body.note));
  const rollbacks = await rollbacksOf(services, [params.request_id]);
  return found(rollbacks.find((other) => isSameWrite(other, write))?.state, "such rollback");
};

export const listOfRequest: Handler<"GET /api/v1/requests/{request_id}/rollbacks"> = async (services, { params }) => {
  const rollbacks = await rollbacksOf(services, [params.request_id]);
  return wholeList(rollbacks.map(({ writeId, state }) => ({ write_id: writeId, ...state })));
};

export const listWaiting: Handler<"GET /api/v1/rollbacks"> = (services, { key, query, http }) =>
  longPoll(services.bus, {
    topics: ["reviews"],
    concerns: (subject) => subject === ASKED,
    seconds: query.wait,
    signal: requestSignal(services, http),
    async read() {
      const rows = await services.db.rollback.findMany({
        where: { status: "asked", environment: key.environment, agent: { in: [...key.agents] } },
        select: { id: true, writeId: true, changedAt: true },
        orderBy: [{ changedAt: "asc" }, { place: "desc" }],
      });
      return {
        digest: sha256(JSON.stringify(rows)),
        items: rows.map(({ id, writeId }) => ({ id, write_id: writeId })),
      };
    },
    isFinal: ({ digest }) => digest !== query.seen,
  });

export const settleRollback: Handler<"POST /api/v1/rollbacks/{id}/outcome"> = (services, { key, params, body }) =>
  services.change(async ({ tx, record, announce }) => {
    const { id } = params;
    const row = found(await tx.rollback.findUnique({ where: { id } }), "such rollback");
    if (row.environment !== key.environment || !key.agents.has(row.agent)) {
      throw new Problem("forbidden", "This key may not act for the agent that made the write.");
    }
    const { status } = body;
    const reason = status === "refused" ? body.reason : undefined;
    // Two runtimes may share the folder. If either has undone the write, it is undone.
    const { count } = await tx.rollback.updateMany({
      where: { id, status: status === "done" ? { not: "done" } : "asked" },
      data: { status, reason: reason ? JSON.stringify(maskForLog(reason).value) : null, changedAt: new Date() },
    });
    if (count === 0) return;
    record({ type: "review", ...about(row), status: `rollback_${status}`, reason, detail: { write_id: row.writeId } });
    announce("reviews", id);
  });
