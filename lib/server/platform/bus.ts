import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { TOPICS, type Topic } from "@/lib/contracts/changes";
import type { Sql } from "./database";
import type { Logger } from "./log";

/** `subject` says which row changed. Without one, assume that any did. */
export type Listener = (subject?: string) => void;

/** Tells every replica that something changed. It carries no state: a listener reads the database again. */
export interface Bus {
  subscribe(topics: readonly Topic[], listener: Listener): () => void;
  /** Tells this replica at once. */
  emit(topic: Topic, subject?: string): void;
  /** Tells the other replicas, once the transaction of `sql` commits. */
  notify(sql: Sql, topic: Topic, subject?: string): Promise<void>;
  /** Tells all, a few times a second at most. For changes too frequent to tell one by one. */
  announce(topic: Topic): void;
  /** False while messages can be missed. Every topic fires when it turns true again. */
  isListening(): boolean;
  close(): Promise<void>;
}

const CHANNEL = "gatehouse";
const ANNOUNCE_MS = 200;
const PING_MS = 2_000;
const RETRY_MS = 250;

export async function openBus(connectionString: string, pooled: Sql, log: Logger): Promise<Bus> {
  const replica = randomUUID();
  const local = new EventEmitter().setMaxListeners(0);
  const closing = new AbortController();
  const announcing = new Map<Topic, NodeJS.Timeout>();
  let listening = false;

  async function listenUntilLost(onListening: () => void): Promise<void> {
    const client = new pg.Client({
      connectionString,
      query_timeout: 5 * PING_MS,
      connectionTimeoutMillis: 5 * PING_MS,
    });
    const lost = new AbortController();
    const stop = () => {
      listening = false;
      lost.abort();
    };
    closing.signal.addEventListener("abort", stop, { signal: lost.signal });
    client.on("error", stop).on("notification", ({ payload = "" }) => {
      const [sender, topic = "", subject] = payload.split("\n");
      if (sender !== replica) local.emit(topic, subject || undefined);
    });
    try {
      await client.connect();
      await client.query(`LISTEN ${CHANNEL}`);
      for (const topic of TOPICS) local.emit(topic);
      listening = true;
      onListening();
      // A connection can die with no error. Only using it tells.
      for (;;) await sleep(PING_MS, undefined, { signal: lost.signal }).then(() => client.query("SELECT 1"));
    } catch (err) {
      if (!closing.signal.aborted) log.debug({ err }, "Not listening for changes; trying again");
    } finally {
      stop();
      await client.end().catch(() => {});
    }
  }

  let running: Promise<void>;
  await new Promise<void>((onListening) => {
    running = (async () => {
      while (!closing.signal.aborted) {
        await listenUntilLost(onListening);
        await sleep(RETRY_MS, undefined, { signal: closing.signal }).catch(() => {});
      }
    })();
  });

  const bus: Bus = {
    subscribe(topics, listener) {
      for (const topic of topics) local.on(topic, listener);
      return () => {
        for (const topic of topics) local.off(topic, listener);
      };
    },
    emit: (topic, subject) => void local.emit(topic, subject),
    async notify(sql, topic, subject = "") {
      await sql("SELECT pg_notify($1, $2)::text", [CHANNEL, `${replica}\n${topic}\n${subject}`]);
    },
    announce(topic) {
      if (announcing.has(topic) || closing.signal.aborted) return;
      const tell = () => {
        announcing.delete(topic);
        bus.emit(topic);
        bus.notify(pooled, topic).catch((err) => log.debug({ err }, "Could not tell the other replicas"));
      };
      announcing.set(topic, setTimeout(tell, ANNOUNCE_MS));
    },
    isListening: () => listening,
    async close() {
      closing.abort();
      for (const timer of announcing.values()) clearTimeout(timer);
      await running;
    },
  };
  return bus;
}
