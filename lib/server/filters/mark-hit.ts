import { found } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";

export const markHit: Handler<"PUT /api/v1/filters/hits/{id}"> = ({ change }, { person, params, body }) =>
  change(async ({ tx, recordAction }) => {
    const [stream, position] = params.id.split(":");
    const { agent, environment } = found(
      await tx.event.findFirst({ where: { stream, position: Number(position), type: "filter" } }),
      "such filter hit",
    );

    const eventId = `${stream}:${Number(position)}`;
    const { count } = body.false_alarm
      ? await tx.falseAlarm.createMany({ data: { eventId, markedBy: person.email }, skipDuplicates: true })
      : await tx.falseAlarm.deleteMany({ where: { eventId } });
    if (count === 0) return;
    const place = { agent: agent ?? undefined, environment: environment ?? undefined };
    recordAction(person, "filter.review", { ...place, detail: { event: eventId, ...body } });
  });
