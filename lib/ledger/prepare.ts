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
  limits: 8_000,
  text: 64_000,
  steps: 64_000,
  excerpt: 2_000,
  error: 4_000,
  detail: 64_000,
} as const;

/** Names are cut but not masked: the log must say who acted. */
export const NAME_LIMITS = {
  tenant: 500,
  user: 500,
  actor: 500,
  rule: 500,
  digest: 100,
  args_digest: 100,
  status: 40,
  action: 80,
  role: 40,
} as const;

const FREE_FIELDS = Object.entries(FIELD_LIMITS) as [keyof typeof FIELD_LIMITS, number][];
const NAME_FIELDS = Object.entries(NAME_LIMITS) as [keyof typeof NAME_LIMITS, number][];
const MAX_PATHS = 200;
const MAX_PATH_LENGTH = 200;
const MAX_DEPTH = 64;

/** Masks and caps an event in place, before it is written anywhere. It masks first, so a cut can't hide a secret's shape. */
export function prepareForLog<Event extends AuditEvent>(event: Event): Event {
  const fields: Partial<Record<keyof AuditEvent, unknown>> = event;
  if (event.masked) event.masked = merged([], maskForLog(event.masked).value);
  if (event.truncated) event.truncated = merged([], maskForLog(event.truncated).value);
  for (const [field, limit] of FREE_FIELDS) {
    const given = fields[field];
    if (given === undefined) continue;
    const { value, masked } = maskForLog(given);
    if (masked.length > 0) {
      const paths = masked.map((path) => (path ? `${field}.${path}` : field));
      event.masked = merged(event.masked, paths);
    }
    const budget = { left: limit };
    fields[field] = fit(value, budget, 0);
    if (budget.left < 0) event.truncated = merged([field], event.truncated);
  }
  for (const [field, limit] of NAME_FIELDS) {
    const name = fields[field];
    if (typeof name !== "string" || name.length <= limit) continue;
    fields[field] = name.slice(0, limit);
    event.truncated = merged([field], event.truncated);
  }
  // A step that was cut before its tool is no step.
  if (event.truncated?.includes("steps")) event.steps = event.steps?.filter((step) => step?.tool !== undefined);
  return event;
}

function merged(paths: string[] = [], more: string[] = []): string[] {
  return [...new Set([...paths, ...more])].slice(0, MAX_PATHS).map((path) => path.slice(0, MAX_PATH_LENGTH));
}

/** Keeps a value's shape while it fits the budget, and overdraws the budget when it cut something. */
function fit(value: unknown, budget: { left: number }, depth: number): unknown {
  if (typeof value === "string") {
    const room = Math.max(budget.left, 0);
    budget.left -= value.length;
    return value.length > room ? value.slice(0, room) : value;
  }
  // JSON has no place for these, and would throw or write null.
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) {
    return fit(String(value), budget, depth);
  }
  if (typeof value !== "object" || value === null) return value;
  if (depth >= MAX_DEPTH) {
    budget.left = -1;
    return null;
  }
  const entries = Object.entries(value);
  let kept = 0;
  let isChanged = false;
  for (const entry of entries) {
    const [key, item] = entry;
    budget.left -= key.length + 4;
    if (budget.left < 0) break;
    entry[1] = fit(item, budget, depth + 1);
    isChanged ||= entry[1] !== item;
    kept++;
  }
  if (!isChanged && kept === entries.length) return value;
  entries.length = kept;
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}
