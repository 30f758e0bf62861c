import { randomUUID } from "node:crypto";
import type { CallContext } from "@/lib/policy/decision";
import type { JsonObject } from "@/lib/policy/json";
import type { Gatehouse } from "@/lib/runtime/gatehouse";
import type { Task } from "@/lib/runtime/task";

const MAX_TASKS = 10_000;
const TRACEPARENT = /^[\da-f]{2}-(?!0{32})([\da-f]{32})-[\da-f]{16}-[\da-f]{2}/i;

/** Who is on the other side. It never comes from a message's arguments. */
export interface Caller {
  /** Equal for equal contexts. */
  id: string;
  context: CallContext;
}

export function callerWith(context: CallContext): Caller {
  return { id: JSON.stringify(Object.entries(context).sort()), context };
}

/** A way to send to a client. */
export interface Channel {
  notify(method: string, params?: JsonObject): void;
  ask(method: string, params: JsonObject, signal: AbortSignal): Promise<JsonObject>;
}

/** A stdio client, an HTTP session, or all that one caller sends with no session. */
export class Connection {
  readonly requestId = `mcp-${randomUUID()}`;
  /** Its model has read content that seems to steer it. */
  isFlagged = false;
  /** For what belongs to no request. */
  channel: Channel | undefined;
  logLevel: string | undefined;
  /** The server that holds each resource it follows. */
  readonly subscriptions = new Map<string, string>();

  constructor(readonly caller: Caller) {}
}

/** One request of a client's, however it came. */
export interface Exchange extends Channel {
  connection: Connection;
  signal: AbortSignal;
  meta?: JsonObject;
  header?(name: string): unknown;
  /** The least level of log message that it wants; false for none. */
  logLevel?: string | false;
}

/** The request id that the client chose, if it did. */
export function namedRequestId({ meta, header }: Exchange): string | undefined {
  const id = meta?.["gatehouse/request_id"] ?? meta?.request_id ?? header?.("x-request-id");
  return typeof id === "number" ? String(id) : (id as string | undefined);
}

export function traceparentOf({ meta, header }: Exchange): string | undefined {
  const traceparent = meta?.traceparent ?? header?.("traceparent");
  return typeof traceparent === "string" && TRACEPARENT.test(traceparent) ? traceparent : undefined;
}

/** Drops the oldest entry of a full map. */
export function remember<Value>(map: Map<string, Value>, key: string, value: Value, most: number): void {
  map.delete(key);
  if (map.size >= most) map.delete(map.keys().next().value as string);
  map.set(key, value);
}

/** A task for each request id of each caller. */
export class Tasks {
  readonly #tasks = new Map<string, Task>();

  constructor(
    private readonly gatehouse: Gatehouse,
    private readonly agent: string,
  ) {}

  for(exchange: Exchange): Task {
    const { caller, requestId: ofConnection, isFlagged } = exchange.connection;
    const named = namedRequestId(exchange);
    const requestId = named ?? traceparentOf(exchange)?.slice(3, 35).toLowerCase() ?? ofConnection;
    const key = caller.id + requestId;
    let task = this.#tasks.get(key) ?? this.gatehouse.task({ agent: this.agent, requestId, context: caller.context });
    // Some clients start a trace for each call, while their model remembers what it has read.
    if (isFlagged && named === undefined && !task.flagged)
      task = this.gatehouse.restore({ ...task.save(), flagged: true });
    remember(this.#tasks, key, task, MAX_TASKS);
    return task;
  }
}
