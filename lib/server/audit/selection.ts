import type { EventFilter } from "@/lib/contracts/audit-review";
import type { Sql } from "@/lib/server/platform/database";
import { searchable } from "./columns";
import { inRequest, tracesOfRequest } from "./requests";

/** Adds a value to a query, and gives its placeholder. */
export type Bind = (value: unknown) => string;

/** A condition on `events`. */
export type Condition = (bind: Bind) => string;

export function queryWith<Row>(sql: Sql, write: (bind: Bind) => string): Promise<Row[]> {
  const values: unknown[] = [];
  return sql(
    write((value) => `$${values.push(value)}`),
    values,
  );
}

const COLUMN_OF = {
  type: "type",
  outcome: "outcome",
  tier: "tier",
  environment: "environment",
  agent: "agent",
  tool: "tool",
  user: "user_name",
  tenant: "tenant",
  runtime: "runtime",
  rule: "rule",
  sensitive: "sensitive",
} as const;

/** All of a filter but its text, which no index helps with. */
export async function byColumns(sql: Sql, filter: EventFilter): Promise<Condition> {
  const { request_id, status, from, to } = filter;
  const traces = request_id && (await tracesOfRequest(sql, request_id));
  return (bind) => {
    const terms = Object.entries(COLUMN_OF).flatMap(([field, column]) => {
      const value = filter[field as keyof typeof COLUMN_OF];
      return value === undefined ? [] : `${column} = ${bind(searchable(value))}`;
    });
    if (status) terms.push(`status = ANY(${bind(status.split(",").map((one) => searchable(one.trim())))})`);
    if (request_id) terms.push(inRequest(bind(request_id), bind(traces)));
    // Nothing is stored before it happens, so the second term only spares the older partitions.
    if (from) terms.push(`occurred_at >= ${bind(new Date(from))} AND received_at >= ${bind(new Date(from))}`);
    if (to) terms.push(`occurred_at < ${bind(new Date(to))}`);
    return terms.join(" AND ") || "true";
  };
}

export function byText(text: string | undefined): Condition {
  if (text === undefined) return () => "true";
  const asStored = JSON.stringify(text).slice(1, -1);
  // Folding case by ASCII alone is many times faster, and enough for a text that has no other letters.
  const collation = /^[ -~]*$/.test(asStored) ? 'COLLATE "C"' : "";
  return (bind) => `body ${collation} ILIKE ${bind(`%${asStored.replace(/[\\%_]/g, "\\$&")}%`)}`;
}

export interface Place {
  occurredAt: Date;
  stream: string;
  position: number | string;
}

/** Rows on one side of a place, in the order of `occurred_at, stream, position`. */
export function beyond(side: "<" | ">", place: Place | undefined): Condition {
  return (bind) => {
    if (!place) return "true";
    const time = bind(place.occurredAt);
    return `occurred_at ${side}= ${time} AND (occurred_at, stream, position) ${side} (${time}, ${bind(place.stream)}, ${bind(place.position)})`;
  };
}
