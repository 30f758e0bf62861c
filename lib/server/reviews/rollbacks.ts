import type { ReviewedArtifact, RollbackStatus } from "@/lib/contracts/task-reviews";
import type { StoredEvent } from "@/lib/ledger/event";
import type { Change } from "@/lib/server/platform/change";
import { found } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import type { Services } from "@/lib/server/services";
import { requireReviewer } from "./reviewers";
import { about, eventsOf, type TaskKey, taskOf, writeIdOf } from "./task-events";

/** The subject of the news that wakes runtimes. Reviews that merely open or are accepted leave them asleep. */
export const ASKED = "rollback asked";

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
const keyOf = ({ task, writeId }: WriteKey) => JSON.stringify([task.environment, task.agent, task.requestId, writeId]);

/** What people asked for, and what the log says was undone on a runtime's machine, asked or not. */
export async function rollbacksOf({ db, sql }: Services, requestIds: string[]): Promise<KnownRollback[]> {
  const [rows, notes] = await Promise.all([
    db.rollback.findMany({ where: { requestId: { in: requestIds } } }),
    eventsOf(sql, requestIds, ["note"]),
  ]);
  const asked = rows.map((row): KnownRollback => {
    const status = row.status as RollbackStatus;
    const reason = row.reason ? JSON.parse(row.reason) : undefined;
    return {
      task: row,
      writeId: row.writeId,
      state: { status, asked_by: row.askedBy, reason, at: row.changedAt.toISOString() },
    };
  });
  const known = new Map(asked.map((rollback) => [keyOf(rollback), rollback]));
  for (const note of notes) {
    const writeId = writeIdOf(note);
    if (!writeId) continue;
    const write = { task: taskOf(note), writeId };
    const earlier = known.get(keyOf(write));
    const state = { status: "done", asked_by: earlier?.state.asked_by, at: note.occurred_at } as const;
    known.set(keyOf(write), { ...(earlier ?? write), state });
  }
  return [...known.values()];
}

/** The request's guarded writes that have not been undone, oldest first. */
export async function standingWrites(services: Services, requestId: string): Promise<Write[]> {
  const [events, rollbacks] = await Promise.all([
    eventsOf(services.sql, [requestId], ["artifact"]),
    rollbacksOf(services, [requestId]),
  ]);
  const undone = new Set(rollbacks.filter(({ state }) => state.status === "done").map(keyOf));
  return events.flatMap((event, place) => {
    const writeId = writeIdOf(event);
    const write = writeId && { task: taskOf(event), writeId, event, place };
    return write && !undone.has(keyOf(write)) ? write : [];
  });
}

/** A write that is asked for already is left as it is. */
export async function askToRollBack(change: Change, writes: Write[], { email }: { email: string }, note?: string) {
  const { rollback } = change.tx;
  const asked = { status: "asked", askedBy: email, reason: null, changedAt: new Date() };
  const wanted = new Map(writes.toReversed().map((write) => [keyOf(write), write]));
  const requestId = { in: [...new Set(writes.map(({ task }) => task.requestId))] };
  const refused = await rollback.findMany({ where: { requestId, status: "refused" } });
  const id = { in: refused.filter((row) => wanted.has(keyOf({ task: row, ...row }))).map((row) => row.id) };
  const data = [...wanted.values()].map(({ task, writeId, place }) => ({ ...task, writeId, place, ...asked }));
  const rows = [
    ...(await rollback.updateManyAndReturn({ where: { id, status: "refused" }, data: asked })),
    ...(await rollback.createManyAndReturn({ data, skipDuplicates: true })),
  ];
  const changed = new Set(rows.map((row) => keyOf({ task: row, ...row })));
  for (const write of writes) {
    if (!changed.delete(keyOf(write))) continue;
    const { task, writeId, event } = write;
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
  return found(rollbacks.find((other) => keyOf(other) === keyOf(write))?.state, "such rollback");
};

export const listOfRequest: Handler<"GET /api/v1/requests/{request_id}/rollbacks"> = async (services, { params }) => {
  const rollbacks = await rollbacksOf(services, [params.request_id]);
  return wholeList(rollbacks.map(({ writeId, state }) => ({ write_id: writeId, ...state })));
};
