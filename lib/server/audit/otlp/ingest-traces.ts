import { MAX_TRACE_SPANS } from "@/lib/contracts/event-limits";
import { SERVER_STREAM_PREFIX } from "@/lib/ledger/calls";
import type { AuditEvent } from "@/lib/ledger/event";
import { prepareForLog } from "@/lib/ledger/prepare";
import type { RuntimePrincipal } from "@/lib/server/access/principal";
import { chain, copyEvents, entryOf, lockStream } from "@/lib/server/audit/event-store";
import { inTransaction } from "@/lib/server/platform/database";
import { describeErrors, fieldErrors, Problem, validated } from "@/lib/server/platform/http/problem";
import { ANSWERED, SAFE_HEADERS } from "@/lib/server/platform/http/respond";
import type { Handler } from "@/lib/server/platform/http/route";
import { takingTurns } from "@/lib/server/platform/turns";
import type { Services } from "@/lib/server/services";
import { eventOfSpan, span, traceRequest } from "./span";
import { encodingOf, inflated } from "./wire";

export const ingestTraces: Handler<"POST /v1/traces"> = async (services, { key, body, http }) => {
  const { incoming, outgoing } = http;
  const encoding = encodingOf(incoming.headers["content-type"]);
  const bytes = await inflated(body, incoming.headers["content-encoding"]);
  const { resourceSpans } = validated(traceRequest, encoding.decode(bytes), "body");
  const sent = resourceSpans.flatMap(({ resource, scopeSpans }) =>
    scopeSpans.flatMap(({ spans }) => spans.map((one) => ({ one, resource: resource?.attributes ?? {} }))),
  );
  if (sent.length > MAX_TRACE_SPANS) throw new Problem("too_large", `Send at most ${MAX_TRACE_SPANS} spans at a time.`);

  let errorMessage: string | undefined;
  const events: AuditEvent[] = [];
  const pause = takingTurns();
  for (const [index, { one, resource }] of sent.entries()) {
    const { data, error } = span.safeParse(one);
    if (data) events.push(prepareForLog(eventOfSpan(data, resource, key)));
    else errorMessage ??= `Span ${index + 1}: ${describeErrors(fieldErrors(error))}`;
    await pause();
  }
  if (events.length > 0) await storeNew(services, key, events);

  const answer = errorMessage ? { partialSuccess: { rejectedSpans: sent.length - events.length, errorMessage } } : {};
  outgoing.writeHead(200, { ...SAFE_HEADERS, "content-type": encoding.mediaType }).end(encoding.encode(answer));
  return ANSWERED;
};

/** Exporters try again after a lost answer, so a span that is stored already is passed over. */
async function storeNew({ pool, bus }: Services, key: RuntimePrincipal, events: AuditEvent[]): Promise<void> {
  const now = new Date();
  await inTransaction(pool, async (sql, client) => {
    const owner = { environment: key.environment, agents: [...key.agents] };
    const head = await lockStream(sql, `${SERVER_STREAM_PREFIX}spans-${key.id}`, owner, now);
    const stored = await sql<{ span: string }>(
      `SELECT span FROM unnest($1::text[], $2::text[]) sent (request_id, call_id), LATERAL (
         SELECT trace_id || call_id AS span FROM events
         WHERE request_id = sent.request_id AND call_id = sent.call_id AND type = 'span' OFFSET 0) stored`,
      [events.map(({ request_id }) => request_id), events.map(({ call_id }) => call_id)],
    );
    const fresh = new Map(events.map((event) => [`${event.trace_id}${event.call_id}`, event]));
    for (const { span } of stored) fresh.delete(span);
    const entries = [...fresh.values()].map((event, index) =>
      entryOf(event, head.seq + index + 1, new Date(Math.min(Date.parse(event.time), now.getTime())).toISOString()),
    );
    if (entries.length > 0) await copyEvents(client, chain(head, entries, now));
  });
  bus.announce("events");
}
