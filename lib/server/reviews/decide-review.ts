import { maskForLog } from "@/lib/filters/mask";
import { found, Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { readReview } from "./read-reviews";
import { requireReviewer } from "./reviewers";
import { askToRollBack, standingWrites } from "./rollbacks";
import { about, eventsOfTask, isSameTask } from "./task-events";

export const decideReview: Handler<"POST /api/v1/reviews/{id}/decision"> = async (services, request) => {
  const { person, params, body } = request;
  const { id } = params;
  const review = found(await services.db.taskReview.findUnique({ where: { id } }), "such review");
  const [ending] = await eventsOfTask(services.sql, review, ["output"]);
  await requireReviewer(services, person, { ...review, tenant: ending?.tenant });

  const status = body.decision === "accept" ? "accepted" : "rejected";
  const note = body.note || undefined;
  if (status === "rejected" && !note) {
    const errors = [{ path: "note", message: "say why the work is rejected." }];
    throw new Problem("justification_required", "Rejecting a task's work needs a note that says why.", { errors });
  }
  const writes = status === "rejected" ? await standingWrites(services, review.requestId) : [];

  await services.change(async (change) => {
    const { tx } = change;
    const data = { status, decidedBy: person.email, decidedAt: new Date(), note: maskForLog(note).value };
    const { count } = await tx.taskReview.updateMany({ where: { id, status: "pending" }, data });
    if (count === 0) {
      const first = await tx.taskReview.findUniqueOrThrow({ where: { id } });
      throw new Problem("conflict", `This work was ${first.status} already, by ${first.decidedBy}.`);
    }
    change.record({
      type: "review",
      ...about(review),
      status,
      actor: person.email,
      text: note,
      detail: { review_id: id },
    });
    change.announce("reviews");
    const own = writes.filter(({ task }) => isSameTask(task, review));
    await askToRollBack(change, own, person);
  });
  return readReview(services, person, id);
};
