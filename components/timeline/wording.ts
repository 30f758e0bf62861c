import {
  Eye,
  FileBox,
  FileX,
  Flag,
  Funnel,
  ListChecks,
  type LucideIcon,
  MessageSquare,
  Play,
  Scale,
  ScanSearch,
  StickyNote,
  UserCheck,
  UserCog,
  Zap,
} from "lucide-react";
import { filterWords } from "@/components/filters/words";
import type { Tone } from "@/components/ui/badge";
import { plural } from "@/components/ui/format";
import { hasFailed } from "@/lib/ledger/calls";
import type { EventType, StoredEvent } from "@/lib/ledger/event";
import { isObject } from "@/lib/policy/json";
import { ADMIN_ACTIONS } from "./admin-actions";

export const KINDS: Record<EventType, { label: string; Icon: LucideIcon }> = {
  input: { label: "Input", Icon: MessageSquare },
  plan: { label: "Plan", Icon: ListChecks },
  note: { label: "Note", Icon: StickyNote },
  decision: { label: "Decision", Icon: Scale },
  approval: { label: "Approval", Icon: UserCheck },
  result: { label: "Result", Icon: Play },
  filter: { label: "Filter", Icon: Funnel },
  artifact: { label: "Artifact", Icon: FileBox },
  output: { label: "Output", Icon: Flag },
  breaker: { label: "Breaker", Icon: Zap },
  review: { label: "Review", Icon: ScanSearch },
  admin: { label: "Admin", Icon: UserCog },
  span: { label: "Span", Icon: Eye },
  tombstone: { label: "Refused", Icon: FileX },
};

export function kindOf({ type, action = "", status }: StoredEvent) {
  const kind = KINDS[type] ?? KINDS.tombstone;
  if (action === "session.start" && status === "refused") return { ...kind, label: "Tried to sign in" };
  return { ...kind, label: (type === "admin" && ADMIN_ACTIONS.get(action)) || kind.label };
}

export type Verdict = { label: string; tone: Tone };

const VERDICTS = new Map<string, Verdict>([
  ["approved", { label: "Approved", tone: "success" }],
  ["edited", { label: "Approved with edits", tone: "success" }],
  ["rejected", { label: "Rejected", tone: "danger" }],
  ["review_required", { label: "Review required", tone: "warning" }],
  ["accepted", { label: "Accepted", tone: "success" }],
  ["rollback_asked", { label: "Rollback asked", tone: "warning" }],
  ["rollback_done", { label: "Rolled back", tone: "neutral" }],
  ["rollback_refused", { label: "Rollback refused", tone: "danger" }],
  ["refused", { label: "Refused", tone: "danger" }],
  ["level 0", { label: "Restored", tone: "success" }],
  ["level 1", { label: "Level 1", tone: "warning" }],
  ["level 2", { label: "Level 2", tone: "severe" }],
  ["level 3", { label: "Level 3", tone: "danger" }],
  ["void", { label: "Voided", tone: "neutral" }],
  ["timeout", { label: "Timed out", tone: "danger" }],
  ["error", { label: "Failed", tone: "danger" }],
  ["redact", { label: "Redacted", tone: "warning" }],
  ["block", { label: "Blocked", tone: "danger" }],
  ["flag", { label: "Flagged", tone: "severe" }],
]);

/** How it went, for the events that are not decisions. */
export function verdictOf(event: StoredEvent): Verdict | undefined {
  const { type, status, detail } = event;
  if (type === "span") return { label: hasFailed(event) ? "Observed, failed" : "Observed", tone: "neutral" };
  if (type === "result" && !hasFailed(event)) return { label: "Succeeded", tone: "success" };
  if (type === "filter" && detail?.mode === "observe") return { label: `Would ${status}`, tone: "neutral" };
  if (status === undefined) return type === "result" ? VERDICTS.get("error") : undefined;
  if (status === "ok") return undefined;
  return VERDICTS.get(status) ?? { label: asWords(status), tone: "neutral" };
}

function asWords(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replace(/[._]/g, " ");
}

/** The name that an event is about, such as its tool. */
export function subjectOf({
  type,
  tool,
  action = "",
  agent,
  user,
  environment,
  detail,
}: StoredEvent): string | undefined {
  if (type === "admin") {
    if (!ADMIN_ACTIONS.has(action)) return action;
    return agent ?? user ?? (action.startsWith("environment.") ? environment : undefined);
  }
  return tool ?? (typeof detail?.name === "string" ? detail.name : undefined);
}

const GIST_LENGTH = 240;

/** One line that says what an event holds. */
export function gistOf(event: StoredEvent): string {
  return gistParts(event).filter(Boolean).join(" · ").slice(0, GIST_LENGTH).replace(/\s+/g, " ").toWellFormed();
}

function gistParts(event: StoredEvent): (string | false | undefined)[] {
  const { steps = [], text, reason, actor, detail } = event;
  switch (event.type) {
    case "plan":
      return [plural(steps.length, "step"), steps.map(({ tool }) => tool).join(", ")];
    case "decision":
      if (event.approval_id && event.outcome !== "approval") return [reason];
      return event.outcome === "deny"
        ? [inBrief(event.args).slice(0, GIST_LENGTH / 3), reason]
        : [inBrief(event.args) || reason];
    case "result":
      return [event.error ?? resultInBrief(event.excerpt)];
    case "approval":
      return [
        actor,
        text ?? reason,
        Number(detail?.quorum) > 1 && `${detail?.approvals} of ${detail?.quorum} approvals`,
      ];
    case "filter":
      return [`${filterWords(event.rule ?? "A find")} in the ${detail?.direction === "out" ? "arguments" : "result"}`];
    case "note":
      return [event.role, text, event.tokens !== undefined && plural(event.tokens, "token")];
    case "review":
      return [actor, text ?? reason];
    case "admin":
      if (event.action === "audit.verify") {
        return [actor, detail?.ok ? "Intact" : "Not intact", plural(Number(detail?.events), "event")];
      }
      return [actor, text ?? reason ?? inBrief(detail?.email ?? detail?.name ?? detailInWords(detail))];
    case "span":
      return [event.error, typeof detail?.service === "string" && detail.service];
    default:
      return [actor, text ?? reason ?? event.error ?? inBrief(detailInWords(detail))];
  }
}

const ID = /^(id|event|proposal|revision)$|_id$/;

/** An event's own details, for a person. Ids and empty lists are left to the event as stored. */
export function detailInWords(detail: StoredEvent["detail"]): Record<string, unknown> | undefined {
  const telling = Object.entries(detail ?? {}).flatMap(([key, value]) => {
    if (ID.test(key) || (Array.isArray(value) && value.length === 0)) return [];
    return [[asWords(key), valueInWords(value)]];
  });
  return telling.length > 0 ? Object.fromEntries(telling) : undefined;
}

function valueInWords(value: unknown): unknown {
  if (typeof value === "boolean") return value ? "yes" : "no";
  const isFewNames =
    Array.isArray(value) &&
    value.length <= 4 &&
    value.every((item) => typeof item === "string" && /^[\w./-]+$/.test(item));
  return isFewNames ? value.join(", ") : (value ?? "none");
}

/** An excerpt that is whole JSON reads better as its value. */
export function excerptValue(excerpt: string | undefined): unknown {
  if (!excerpt || !/^[[{]/.test(excerpt)) return excerpt;
  try {
    return JSON.parse(excerpt);
  } catch {
    return excerpt;
  }
}

/** An MCP result is an envelope, and what it says is its first text. */
function resultInBrief(excerpt: string | undefined): string {
  const value = excerptValue(excerpt);
  const [first] = isObject(value) && Array.isArray(value.content) ? value.content : [];
  return inBrief(isObject(first) && typeof first.text === "string" ? first.text : value);
}

function inBrief(value: unknown, isNested = false): string {
  if (value === undefined) return "";
  if (typeof value !== "object" || value === null) return String(value).slice(0, GIST_LENGTH);
  if (Array.isArray(value)) {
    const isShort = value.length <= 4 && value.every((item) => typeof item !== "object");
    return isShort ? `[${value.map((item) => inBrief(item)).join(", ")}]` : plural(value.length, "item");
  }
  const entries = Object.entries(value);
  if (isNested) return plural(entries.length, "field");
  return entries
    .slice(0, 8)
    .map(([key, item]) => `${key}: ${inBrief(item, true)}`)
    .join(", ");
}
