import type { ReviewedArtifact, ReviewSummary, RollbackStatus, TaskReview } from "@/lib/contracts/task-reviews";
import type { StoredEvent } from "@/lib/ledger/event";
import type { PersonPrincipal } from "@/lib/server/access/principal";
import type { TaskReview as Row } from "@/lib/server/platform/generated/client";
import { found } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { pageOf, pastCursor } from "@/lib/server/platform/page";
import type { Services } from "@/lib/server/services";
import { whyCannotReview } from "./reviewers";
import { type KnownRollback, rollbacksOf } from "./rollbacks";
import { eventsOf, eventsOfTask, isSameAgentsRequest, isSameTask, taskOf, writeIdOf } from "./task-events";

const INPUT_PREVIEW_LENGTH = 300;
const MOST_DENIALS = 100;
/** What needs a person's eye comes first. */
const BY_URGENCY: RollbackStatus[] = ["refused", "asked", "done"];

export const listReviews: Handler<"GET /api/v1/reviews"> = async (services, { query }) => {
  const { status, agent, request_id: requestId, after, limit } = query;
  const { taskReview } = services.db;
  const rest = after && pastCursor("openedAt", await taskReview.findUnique({ where: { id: after } }), "lt");
  const rows = await taskReview.findMany({
    where: { status: status === "closed" ? { not: "pending" } : status, agent, requestId, ...rest },
    orderBy: [{ openedAt: "desc" }, { id: "desc" }],
    take: limit + 1,
  });
  const requestIds = rows.map((row) => row.requestId);
  const [inputs, rollbacks] = await Promise.all([
    eventsOf(services.sql, requestIds, ["input"]),
    rollbacksOf(services, requestIds),
  ]);
  return pageOf(
    rows,
    limit,
    (row) => summaryOf(row, inputs, rollbacks),
    (row) => row.id,
  );
};

export async function readReview(services: Services, person: PersonPrincipal, id: string): Promise<TaskReview> {
  const row = found(await services.db.taskReview.findUnique({ where: { id } }), "such review");
  const [events, all] = await Promise.all([
    eventsOfTask(services.sql, row, ["input", "artifact", "decision", "output"]),
    rollbacksOf(services, [row.requestId]),
  ]);
  const ofType = (wanted: string) => events.filter(({ type }) => type === wanted);
  const rollbacks = all.filter(({ task }) => isSameAgentsRequest(task, row));
  const states = new Map(rollbacks.map(({ writeId, state }) => [writeId, state]));
  const ending = ofType("output").at(-1);
  return {
    ...summaryOf(row, events, rollbacks),
    user: ending?.user,
    output: ending?.text,
    error: ending?.error ?? ending?.reason,
    artifacts: ofType("artifact").map((event) => artifactOf(event, states)),
    denied: ofType("decision")
      .slice(0, MOST_DENIALS)
      .map(({ id, tool = "", reason = "" }) => ({ event_id: id, tool, reason })),
    incomplete: whyIncomplete(ending),
    cannot_decide: await whyCannotReview(services, person, { ...row, tenant: ending?.tenant }),
  };
}

function whyIncomplete(ending: StoredEvent | undefined): string | undefined {
  if (!ending) return "The log no longer holds this task's events.";
  if (ending.seq > ending.position) return "Some of this runtime's events were missing when the task ended.";
  return ending.truncated?.includes("text") ? "The log holds only the start of the task's answer." : undefined;
}

function summaryOf(row: Row, events: StoredEvent[], rollbacks: KnownRollback[]): ReviewSummary {
  const input = events.find((event) => event.type === "input" && isSameTask(taskOf(event), row));
  const states = rollbacks.filter(({ task }) => isSameTask(task, row)).map(({ state }) => state.status);
  return {
    id: row.id,
    environment: row.environment,
    agent: row.agent,
    request_id: row.requestId,
    task_id: row.taskId || undefined,
    input: input?.text?.slice(0, INPUT_PREVIEW_LENGTH).toWellFormed(),
    status: row.status as ReviewSummary["status"],
    rollback: BY_URGENCY.find((status) => states.includes(status)),
    opened_at: row.openedAt.toISOString(),
    decided_by: row.decidedBy ?? undefined,
    decided_at: row.decidedAt?.toISOString(),
    note: row.note ?? undefined,
  };
}

function artifactOf(event: StoredEvent, rollbacks: Map<string | undefined, KnownRollback["state"]>): ReviewedArtifact {
  const { detail, truncated = [], masked = [] } = event;
  const text = (name: string) => (typeof detail?.[name] === "string" ? detail[name] : undefined);
  const writeId = writeIdOf(event);
  return {
    event_id: event.id,
    name: event.text ?? "",
    bytes: event.output_bytes,
    uri: text("uri"),
    content: text("content"),
    write_id: writeId,
    change: text("change"),
    diff: text("diff"),
    is_cut: truncated.includes("detail"),
    is_masked: masked.some((path) => path === "detail.diff" || path === "detail.content"),
    rollback: rollbacks.get(writeId),
  };
}
