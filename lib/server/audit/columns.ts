import type { AuditEvent } from "@/lib/ledger/event";

/** In the order of `searchColumns`. */
export const SEARCH_COLUMNS = [
  "type",
  "request_id",
  "parent_request_id",
  "call_id",
  "trace_id",
  "environment",
  "agent",
  "tool",
  "outcome",
  "tier",
  "tenant",
  "user_name",
  "runtime",
  "rule",
  "status",
  "sensitive",
  "tokens",
] as const;

/** An event's copies to search by, separated by tabs. An absent one is empty. */
export function searchColumns(event: AuditEvent): string {
  const { type, request_id, parent_request_id, call_id, environment, agent, tool, outcome, tier, tenant, user } = event;
  const trace = searchable(event.trace_id ?? event.context?.trace_id).toLowerCase();
  const ids = `${searchable(request_id)}\t${searchable(parent_request_id)}\t${searchable(call_id)}\t${trace}`;
  const call = `${searchable(environment)}\t${searchable(agent)}\t${searchable(tool)}\t${outcome ?? ""}\t${tier ?? ""}`;
  const counted = `${searchable(event.runtime)}\t${searchable(event.rule)}\t${searchable(event.status)}\t${event.sensitive || ""}\t${event.tokens ?? ""}`;
  return `${type}\t${ids}\t${call}\t${searchable(tenant)}\t${searchable(user)}\t${counted}`;
}

/** Short enough for an index entry, whatever the characters. */
const MAX_LENGTH = 500;
const UNSTORABLE = /[\p{Cc}\p{Cs}]/gu;
const PLAIN = /^[ -~]{0,500}$/;

/** The form in which a column holds a text, and so in which to look for it. */
export function searchable(text: unknown): string {
  if (typeof text !== "string") return "";
  return PLAIN.test(text) ? text : text.slice(0, MAX_LENGTH).replace(UNSTORABLE, "\uFFFD");
}
