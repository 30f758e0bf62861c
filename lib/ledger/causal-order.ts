import type { StoredEvent } from "./event";

/**
 * Puts one request's events in time order, except where we know that one came before another: within a stream, from
 * step to step of a task, and through the stages of one call. Clocks can disagree; these can't.
 */
export function inCausalOrder(events: StoredEvent[]): StoredEvent[] {
  const byTime = events.toSorted((a, b) => (a.occurred_at < b.occurred_at ? -1 : +(a.occurred_at > b.occurred_at)));
  const causes = new Map<StoredEvent, StoredEvent[]>(byTime.map((event) => [event, []]));

  function link(
    from: StoredEvent[],
    groupOf: (event: StoredEvent) => string | undefined,
    rank: (event: StoredEvent) => number,
  ) {
    const last = new Map<string, StoredEvent>();
    for (const event of from.filter(groupOf).sort((a, b) => rank(a) - rank(b))) {
      const group = String(groupOf(event));
      const cause = last.get(group);
      if (cause) causes.get(event)?.push(cause);
      last.set(group, event);
    }
  }

  const stepStarts = byTime.filter((event) => event.step !== undefined && stage(event) === 0);
  link(
    byTime,
    // Spans are sent as they end, which says nothing of when they began.
    (event) => (event.type === "span" ? undefined : event.stream),
    (event) => event.seq,
  );
  link(
    stepStarts,
    (event) => event.task_id,
    (event) => event.step ?? 0,
  );
  link(
    byTime.filter((event) => STAGED.has(event.type)),
    (event) => event.approval_id ?? event.call_id,
    stage,
  );

  const ordered: StoredEvent[] = [];
  const reached = new Set<StoredEvent>();
  for (const start of byTime) {
    const path = reached.has(start) ? [] : [start];
    for (let event = path.at(-1); event; event = path.at(-1)) {
      reached.add(event);
      const cause = causes.get(event)?.find((candidate) => !reached.has(candidate));
      if (cause) path.push(cause);
      else ordered.push(...path.splice(-1));
    }
  }
  return ordered;
}

const STAGED = new Set(["decision", "approval", "result"]);

/** A call is judged, then answered by approvers, then judged again, and then has its result. */
function stage(event: StoredEvent): number {
  if (event.type === "approval") return 1;
  if (event.type === "decision") return event.approval_id && event.outcome !== "approval" ? 2 : 0;
  return event.type === "result" || event.type === "filter" ? 3 : 0;
}
