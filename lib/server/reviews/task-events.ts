import { inCausalOrder } from "@/lib/ledger/causal-order";
import { type EventType, identifier, type StoredEvent } from "@/lib/ledger/event";
import { EVENT_ROW, type EventRow, presentEvent } from "@/lib/server/audit/event-store";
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

/** Of `decision` events it reads only the denials, and of notes only those of a rollback. */
export async function eventsOf(sql: Sql, requestIds: string[], types: EventType[]): Promise<StoredEvent[]> {
  const rows = await sql<EventRow>(
    `WITH found AS MATERIALIZED (
       SELECT * FROM events WHERE request_id = ANY($1::text[]) AND type = ANY($2::text[])
         AND (type <> 'decision' OR outcome = 'deny') AND (type <> 'note' OR body LIKE '%"role":"rollback"%'))
     SELECT ${EVENT_ROW} FROM found ORDER BY txn, position`,
    [requestIds, types],
  );
  return inCausalOrder(rows.map(presentEvent));
}

export async function eventsOfTask(sql: Sql, task: TaskKey, types: EventType[]): Promise<StoredEvent[]> {
  return (await eventsOf(sql, [task.requestId], types)).filter((event) => isSameTask(taskOf(event), task));
}

/** A runtime wrote the detail, so it may hold anything. */
export function writeIdOf({ detail }: StoredEvent): string | undefined {
  return identifier.safeParse(detail?.write_id).data;
}
