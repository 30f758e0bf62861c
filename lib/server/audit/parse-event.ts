import * as z from "zod";
import { type NumberedEvent, numberedEvent } from "@/lib/ledger/event";
import { FIRST_ERROR } from "@/lib/server/platform/http/problem";

const shapes: [string, z.ZodType][] = Object.entries(numberedEvent.shape);
const FIELDS = new Map(shapes.map(([name, schema]) => [name, z.compile(schema)]));
const REQUIRED = shapes.filter(([, schema]) => !schema.safeParse(undefined).success).map(([name]) => name);

/**
 * Does what `numberedEvent.safeParse` does, in place. An event holds a third of the fields, and checking only those
 * takes a quarter of the time. Whatever is unusual goes the long way, which also words the error.
 */
export function parseEvent(sent: unknown): z.ZodSafeParseResult<NumberedEvent> {
  return isUsual(sent) ? { success: true, data: sent } : numberedEvent.safeParse(sent, FIRST_ERROR);
}

function isUsual(sent: unknown): sent is NumberedEvent {
  if (typeof sent !== "object" || sent === null || !REQUIRED.every((name) => name in sent)) return false;
  const fields = sent as Record<string, unknown>;
  for (const name in fields) {
    const value = fields[name];
    const parsed = FIELDS.get(name)?.safeParse(value, FIRST_ERROR);
    if (!parsed?.success) return false;
    if (parsed.data !== value) fields[name] = parsed.data;
  }
  return true;
}
