import { maskForLog } from "@/lib/filters/mask";
import type { AuditEvent } from "./event";

/** The fields that can hold what a user, a model or a tool wrote, with the most characters that each may keep. */
export const FIELD_LIMITS = {
  tool: 500,
  args: 64_000,
  context: 8_000,
  agent_reason: 4_000,
  reason: 4_000,
  observed: 8_000,
  text: 64_000,
  steps: 64_000,
  excerpt: 2_000,
  error: 4_000,
  detail: 64_000,
} as const;

type FreeField = keyof typeof FIELD_LIMITS;
const FREE_FIELDS = Object.keys(FIELD_LIMITS) as FreeField[];

/** Masks and caps an event in place, before it is written anywhere. It masks first, so a cut can't hide a secret's shape. */
export function prepareForLog<Event extends AuditEvent>(event: Event): Event {
  const fields: Partial<Record<FreeField, unknown>> = event;
  for (const field of FREE_FIELDS) {
    if (fields[field] === undefined) continue;
    const { value, masked } = maskForLog(fields[field]);
    if (masked.length > 0) {
      event.masked = merged(
        event.masked,
        masked.map((path) => (path ? `${field}.${path}` : field)),
      );
    }
    const budget = { left: FIELD_LIMITS[field] };
    fields[field] = fit(value, budget);
    if (budget.left < 0) event.truncated = merged(event.truncated, [field]);
  }
  return event;
}

const MAX_PATHS = 200;

function merged(paths: string[] = [], more: string[]): string[] {
  return [...new Set([...paths, ...more])].slice(0, MAX_PATHS);
}

const MAX_DEPTH = 64;

/** Keeps a value's shape while it fits the budget, and overdraws the budget when it cut something. */
function fit(value: unknown, budget: { left: number }, depth = 0): unknown {
  if (typeof value === "string") {
    const room = Math.max(budget.left, 0);
    budget.left -= value.length;
    return value.length > room ? value.slice(0, room) : value;
  }
  if (typeof value !== "object" || value === null) return value;
  if (depth >= MAX_DEPTH) {
    budget.left = -1;
    return null;
  }
  const kept: [string, unknown][] = [];
  let isWhole = true;
  for (const [key, item] of Object.entries(value)) {
    budget.left -= key.length + 4;
    const fitted = budget.left < 0 ? undefined : fit(item, budget, depth + 1);
    if (fitted !== undefined) kept.push([key, fitted]);
    isWhole &&= budget.left >= 0;
    if (!isWhole) break;
  }
  if (isWhole) return value;
  return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
}
