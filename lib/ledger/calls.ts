import type { StoredEvent } from "./event";

export type CallState = "denied" | "waiting" | "allowed" | "succeeded" | "failed";

/** All that one request's log holds about one tool call. */
export interface LoggedCall {
  tool: string;
  events: StoredEvent[];
  /** Its first decision, or its result where it has none. */
  start: StoredEvent;
  state: CallState;
  lacks?: "decision" | "result";
}

export const SERVER_STREAM_PREFIX = "server/";

/** Gives each event's call, by the event's id. `events` are one request's, in causal order. */
export function callsOf(events: StoredEvent[]): Map<string, LoggedCall> {
  const groups = new Map<string, StoredEvent[]>();
  /** Allowed calls that came with no id, which a result can only find by its tool. */
  const unnamed = new Map<string | undefined, StoredEvent[]>();
  for (const event of events) {
    if (event.type === "span" || (!event.tool && !event.call_id)) continue;
    const { approval_id, call_id } = event;
    const keys = [approval_id && `approval ${approval_id}`, call_id && `call ${call_id}`].flatMap((key) => key ?? []);
    const named = keys.map((key) => groups.get(key)).find(Boolean);
    const isJudged = named?.some(({ type }) => type === "decision");
    const group = (event.type === "result" && !isJudged && unnamed.get(event.tool)) || named || [];
    group.push(event);
    for (const key of [...keys, `event ${event.id}`]) groups.set(key, group);
    if (isAllowance(event) && !event.call_id) unnamed.set(event.tool, group);
  }

  // A client that only ever asks for decisions reports no results, and owes none.
  const reportsResults = events.some(({ stream }) => !stream.startsWith(SERVER_STREAM_PREFIX));
  const calls = new Map<string, LoggedCall>();
  for (const group of new Set(groups.values())) {
    const start = group.find(({ type }) => type === "decision" || type === "result");
    if (!start) continue;
    const call: LoggedCall = { tool: start.tool ?? "", events: group, start, state: stateOf(group) };
    if (group.some(({ type }) => type === "result") && !group.some(isAllowance)) call.lacks = "decision";
    if (call.state === "allowed" && reportsResults && start.call_id) call.lacks = "result";
    for (const event of group) calls.set(event.id, call);
  }
  return calls;
}

function isAllowance({ type, outcome }: StoredEvent): boolean {
  return type === "decision" && outcome === "allow";
}

const CLOSED_UNUSED = new Set(["rejected", "expired", "withdrawn", "void"]);

function stateOf(events: StoredEvent[]): CallState {
  const result = events.findLast(({ type }) => type === "result");
  if (result) return hasFailed(result) ? "failed" : "succeeded";
  const last = events.findLast(({ type }) => type === "decision" || type === "approval");
  if (last?.outcome === "deny" || CLOSED_UNUSED.has(last?.status ?? "")) return "denied";
  return last?.outcome === "allow" ? "allowed" : "waiting";
}

export function hasFailed({ status, error }: StoredEvent): boolean {
  return status === undefined ? error !== undefined : status !== "ok";
}
