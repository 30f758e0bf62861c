import * as z from "zod";
import { type AuditEvent, identifier } from "@/lib/ledger/event";
import type { RuntimePrincipal } from "@/lib/server/access/principal";

const orNone = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

const attributes = z
  .unknown()
  .optional()
  .transform((list) => readAttributes(list, 0));

export const traceRequest = z.object({
  resourceSpans: orNone(
    z.object({
      resource: z.object({ attributes }).nullish(),
      scopeSpans: orNone(z.object({ spans: orNone(z.unknown()) })),
    }),
  ),
});

const hexId = (bytes: number) =>
  z.preprocess(
    (id) => (id instanceof Uint8Array ? Buffer.from(id).toString("hex") : id),
    z
      .string()
      .toLowerCase()
      .regex(new RegExp(`^(?!0+$)[\\da-f]{${2 * bytes}}$`), `must be ${bytes} bytes in hex, not all zero`),
  );

const nanoseconds = z
  .union(
    [
      z.string().regex(/^\d{1,20}$/),
      z
        .number()
        .min(0)
        .max(2 ** 64),
    ],
    "must be nanoseconds since 1970",
  )
  .transform((time) => BigInt(typeof time === "number" ? Math.round(time) : time));

export const span = z.object({
  traceId: hexId(16),
  spanId: hexId(8),
  parentSpanId: hexId(8).optional().catch(undefined),
  name: z.string().nullish(),
  startTimeUnixNano: nanoseconds,
  endTimeUnixNano: nanoseconds.nullish(),
  attributes,
  status: z.object({ code: z.unknown().optional(), message: z.string().nullish() }).nullish(),
});

type Attributes = Record<string, unknown>;

const MAX_DEPTH = 32;

function readAttributes(list: unknown, depth: number): Attributes {
  if (!Array.isArray(list)) return {};
  const named = list.filter((item) => typeof item?.key === "string");
  return Object.fromEntries(named.map(({ key, value }) => [key, readValue(value, depth)]));
}

function readValue(value: unknown, depth: number): unknown {
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return null;
  const { stringValue, boolValue, intValue, doubleValue, bytesValue, arrayValue, kvlistValue } = value as Attributes;
  const items = ((arrayValue ?? kvlistValue) as { values?: unknown } | undefined)?.values ?? [];
  if (arrayValue && Array.isArray(items)) return items.map((item) => readValue(item, depth + 1));
  if (kvlistValue) return readAttributes(items, depth + 1);
  // Masking can't see into base64, so bytes are not kept.
  if (bytesValue !== undefined) return "[bytes]";
  if (typeof intValue === "string" && Number.isSafeInteger(Number(intValue))) return Number(intValue);
  return stringValue ?? boolValue ?? intValue ?? doubleValue ?? null;
}

/** A resource's names are copied into each of its spans. */
const MAX_NAME_LENGTH = 500;
const REQUEST_ID_KEYS = ["gatehouse.request_id", "request_id", "request.id"];

export function eventOfSpan(sent: z.infer<typeof span>, resource: Attributes, key: RuntimePrincipal): AuditEvent {
  const {
    traceId,
    spanId,
    parentSpanId,
    name,
    startTimeUnixNano: start,
    endTimeUnixNano: end,
    attributes,
    status,
  } = sent;
  const textOf = (name: string) => {
    const value = attributes[name] ?? resource[name];
    return typeof value === "string" && value.length <= MAX_NAME_LENGTH ? value : undefined;
  };
  const agent = textOf("gen_ai.agent.name");
  const hasFailed = status?.code === 2 || status?.code === "STATUS_CODE_ERROR";
  return {
    type: "span",
    time: new Date(Number(start / 1_000_000n)).toISOString(),
    request_id: REQUEST_ID_KEYS.map(textOf).find((id) => identifier.safeParse(id).success) ?? traceId,
    trace_id: traceId,
    call_id: spanId,
    // A key speaks only for its own agents.
    agent: agent && key.agents.has(agent) ? agent : key.agents.size === 1 ? [...key.agents][0] : undefined,
    environment: key.environment,
    tool: textOf("gen_ai.tool.name"),
    status: hasFailed ? "error" : "ok",
    error: (hasFailed && status?.message) || undefined,
    duration_ms: end && end > start ? Number(end - start) / 1_000_000 : undefined,
    detail: { name, service: textOf("service.name"), parent_span_id: parentSpanId, attributes },
  };
}
