import type { Topic } from "@/lib/contracts/changes";
import type { AuditLog, NewEvent } from "@/lib/server/audit/audit-log";
import type { Bus } from "./bus";
import { type Database, sqlIn, type Transaction } from "./database";

/** One transaction: a change, its audit events, its jobs and its news commit together or not at all. */
export interface Change {
  tx: Transaction;
  record(event: NewEvent): void;
  /** Records what a person did, such as `key.revoke`. */
  recordAction(actor: { email: string }, action: string, fields?: Partial<NewEvent>): void;
  announce(topic: Topic, subject?: string): void;
  /** Runs a feature's job after the commit, with retries. */
  enqueue(job: string, payload: object): Promise<void>;
}

export type RunChange = <Result>(work: (change: Change) => Promise<Result>) => Promise<Result>;

export function changeRunner(db: Database, bus: Bus, audit: AuditLog): RunChange {
  return async (work) => {
    const events: NewEvent[] = [];
    const news: [Topic, string | undefined][] = [];
    const result = await db.$transaction(async (tx) => {
      const result = await work({
        tx,
        record: (event) => events.push(event),
        recordAction: (actor, action, fields) => events.push({ type: "admin", action, actor: actor.email, ...fields }),
        announce: (topic, subject) => news.push([topic, subject]),
        async enqueue(job, payload) {
          await tx.$executeRaw`SELECT graphile_worker.add_job(${job}, ${JSON.stringify(payload)}::json, max_attempts => 10)`;
        },
      });
      for (const [topic, subject] of news) await bus.notify(sqlIn(tx), topic, subject);
      // The stream's head is locked last, so it is held briefly and can't be part of a deadlock.
      if (events.length > 0) await audit.appendIn(tx, events);
      return result;
    });
    for (const [topic, subject] of news) bus.emit(topic, subject);
    if (events.length > 0) bus.announce("events");
    return result;
  };
}
