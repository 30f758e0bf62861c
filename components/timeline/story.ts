import { callsOf, hasFailed, type LoggedCall } from "@/lib/ledger/calls";
import type { StoredEvent } from "@/lib/ledger/event";
import { comparePlans } from "@/lib/ledger/plan";

export interface Row {
  event: StoredEvent;
  call?: LoggedCall;
  /** It goes on with the call of the row above. */
  continues: boolean;
  isUnplanned: boolean;
  /** Milliseconds since the request began. */
  from: number;
  to: number;
}

export type Story = ReturnType<typeof storyOf>;

/** Lays one request's events, in causal order, out along its time. */
export function storyOf(events: StoredEvent[]) {
  const calls = callsOf(events);
  const plans = comparePlans(events, calls);
  const unplanned = new Set(plans.flatMap((outcome) => outcome.unplanned).map(({ start }) => start));
  const spans = events.map((event) => ({ event, ...spanOf(event, calls.get(event.id)) }));
  const startedAt = spans.reduce((earliest, { from }) => Math.min(earliest, from), Number.POSITIVE_INFINITY);
  const endedAt = spans.reduce((latest, { to }) => Math.max(latest, to), startedAt);

  const rows = spans.map(({ event, from, to }, index): Row => {
    const call = calls.get(event.id);
    const continues = call !== undefined && calls.get(events[index - 1]?.id ?? "") === call;
    return { event, call, continues, isUnplanned: unplanned.has(event), from: from - startedAt, to: to - startedAt };
  });
  const first = <Field extends keyof StoredEvent>(field: Field) => events.find((event) => event[field])?.[field];
  const tasksWith = (type: string) => events.filter((event) => event.type === type).map((event) => event.task_id);
  const finished = new Set(tasksWith("output"));

  return {
    rows,
    plans,
    calls: [...new Set(calls.values())],
    startedAt,
    lengthMs: endedAt - startedAt,
    isFinished: finished.size > 0 && tasksWith("input").every((task) => finished.has(task)),
    input: events.find(({ type }) => type === "input")?.text,
    agent: first("agent"),
    environment: first("environment"),
    user: first("user"),
    tenant: first("tenant"),
    parent: first("parent_request_id"),
  };
}

/** What an investigator looks for: whatever was stopped, held, found, failed or not planned. */
export function notableRows(rows: Row[]): Row[] {
  const isNotable = ({ event, call, isUnplanned }: Row) => {
    if (event.type === "decision")
      return isUnplanned || (event.observed ?? event).outcome !== "allow" || event.outcome !== "allow";
    if (event.type === "result") return hasFailed(event) || call?.lacks === "decision";
    return ["approval", "filter", "breaker", "tombstone"].includes(event.type);
  };
  return rows.filter(isNotable).map((row) => ({ ...row, continues: false }));
}

function spanOf(event: StoredEvent, call: LoggedCall | undefined) {
  const at = Date.parse(event.occurred_at);
  const duration = event.duration_ms ?? 0;
  if (event.type === "result") return { from: at - duration, to: at };
  if (event.type === "span") return { from: at, to: at + duration };
  if (event.outcome !== "approval") return { from: at, to: at };
  const answer = call?.events.slice(call.events.indexOf(event)).find(({ type }) => type === "approval");
  return { from: at, to: answer ? Math.max(at, Date.parse(answer.occurred_at)) : at };
}
