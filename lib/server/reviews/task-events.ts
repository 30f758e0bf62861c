import { inCausalOrder } from "@/lib/ledger/causal-order";
import { type EventType, identifier, type StoredEvent } from "@/lib/ledger/event";
import { eventPage } from "@/lib/server/audit/event-page";
import { presentEvent } from "@/lib/server/audit/event-store";
import type { Sql } from "@/lib/server/platform/database";

/** The host chooses a request's id, so only all four tell one task from another agent's. */
export interface TaskKey {
  environment: string;
  agent: string;
  requestId: string;
  taskId: string;
}

export function taskOf({ environment = "", agent = "", request_id = "", task_id = "" }: StoredEvent): TaskKey {
  return { environment, agent, requestId: request_id, taskId: task_id };
}

export function isSameAgentsRequest(one: TaskKey, other: TaskKey): boolean {
  return one.environment === other.environment && one.agent === other.agent && one.requestId === other.requestId;
}

export function isSameTask(one: TaskKey, other: TaskKey): boolean {
  return isSameAgentsRequest(one, other) && one.taskId === other.taskId;
}

/** The fields that put an event on the task's timeline. */
export function about({ environment, agent, requestId, taskId }: TaskKey) {
  return { environment, agent, request_id: requestId, task_id: taskId || undefined };
}

/** Past this many characters, events come without their bulk, so that none is left out however many there are. */
const WHOLE_CHARACTERS = 16_000_000;
const PREVIEW_LENGTH = 300;

/** Of `decision` events it reads only the denials, and of notes only those of a rollback. */
export async function eventsOf(sql: Sql, requestIds: string[], types: EventType[]): Promise<StoredEvent[]> {
  const events: StoredEvent[] = [];
  let characters = 0;
  for (let after: unknown[] = [0, "", 0]; ; ) {
    const { rows, isFull } = await eventPage(sql, {
      from: `(SELECT * FROM events WHERE request_id = ANY($1::text[]) AND type = ANY($2::text[])
        AND (type <> 'decision' OR outcome = 'deny') AND (type <> 'note' OR body LIKE '%"role":"rollback"%') OFFSET 0) found
        WHERE (txn, stream, position) > ($3, $4, $5)`,
      values: [requestIds, types, ...after],
      order: "txn, stream, position",
      limit: 10_000,
    });
    for (const row of rows) {
      const event = presentEvent(row);
      characters += row.body.length;
      events.push(characters > WHOLE_CHARACTERS ? withoutBulk(event) : event);
      after = [row.txn, row.stream, row.position];
    }
    if (!isFull) return inCausalOrder(events);
  }
}

function withoutBulk({ args, context, steps, detail = {}, text, truncated = [], ...event }: StoredEvent): StoredEvent {
  const { write_id, change, task_type } = detail;
  const isCut = text !== undefined && text.length > PREVIEW_LENGTH;
  return {
    ...event,
    // A slice alone would keep the whole text alive.
    text: structuredClone(text?.slice(0, PREVIEW_LENGTH)),
    detail: { write_id, change, task_type },
    truncated: [...truncated, "detail", ...(isCut ? ["text"] : [])],
  };
}

export async function eventsOfTask(sql: Sql, task: TaskKey, types: EventType[]): Promise<StoredEvent[]> {
  return (await eventsOf(sql, [task.requestId], types)).filter((event) => isSameTask(taskOf(event), task));
}

/** A runtime wrote the detail, so it may hold anything. */
export function writeIdOf({ detail }: StoredEvent): string | undefined {
  return identifier.safeParse(detail?.write_id).data;
}
