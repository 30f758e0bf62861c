import { maskForLog } from "@/lib/filters/mask";
import { remembering } from "@/lib/filters/remembering";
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

const FREE_FIELDS = new Map<string, number>(Object.entries(FIELD_LIMITS));
const NAME_FIELDS = new Map<string, number>(Object.entries(NAME_LIMITS));
const MAX_PATHS = 200;
const MAX_PATH_LENGTH = 200;
const MAX_DEPTH = 64;
const NONE: readonly string[] = [];

/** Tools' names, and the reasons that rules give, repeat from call to call. */
const maskWording = remembering((text) => maskForLog(text));

/** Masks and caps an event in place, before it is written anywhere. It masks first, so a cut can't hide a secret's shape. */
export function prepareForLog<Event extends AuditEvent>(event: Event): Event {
  const fields: Record<string, unknown> = event;
  if (event.masked) event.masked = merged([], maskForLog(event.masked).value);
  if (event.truncated) event.truncated = merged([], maskForLog(event.truncated).value);
  // An event has few of the fields, and walking its own is cheaper than asking it for each.
  for (const field in fields) {
    const given = fields[field];
    const limit = given === undefined ? undefined : (FREE_FIELDS.get(field) ?? NAME_FIELDS.get(field));
    if (limit === undefined) continue;
    const isWording = typeof given === "string" && (field === "tool" || field === "reason");
    const { value, masked } = NAME_FIELDS.has(field)
      ? { value: given, masked: NONE }
      : isWording
        ? maskWording(given)
        : maskForLog(given);
    if (masked.length > 0) {
      const paths = masked.map((path) => (path ? `${field}.${path}` : field));
      event.masked = merged(event.masked, paths);
    }
    const budget = { left: limit };
    const kept = fit(value, budget, 0);
    if (kept !== given) fields[field] = kept;
    if (budget.left < 0) event.truncated = merged([field], event.truncated);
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
