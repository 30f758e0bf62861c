import { maskForLog } from "@/lib/filters/mask";
import { sha256 } from "@/lib/ledger/digest";
import { found, Problem } from "@/lib/server/platform/http/problem";
import { type Handler, requestSignal } from "@/lib/server/platform/http/route";
import { longPoll } from "@/lib/server/platform/long-poll";
import { ASKED } from "./rollbacks";
import { about } from "./task-events";

export const listWaiting: Handler<"GET /api/v1/rollbacks"> = (services, { key, query, http }) =>
  longPoll(services.bus, {
    topics: ["reviews"],
    concerns: (subject) => subject === ASKED,
    seconds: query.wait,
    signal: requestSignal(services, http),
    async read() {
      await services.authenticate(http.incoming);
      const rows = await services.db.rollback.findMany({
        where: { status: "asked", environment: key.environment, agent: { in: [...key.agents] } },
        select: { id: true, writeId: true, changedAt: true },
        orderBy: [{ changedAt: "asc" }, { place: "desc" }],
      });
      return {
        digest: sha256(JSON.stringify(rows)),
        items: rows.map(({ id, writeId }) => ({ id, write_id: writeId })),
      };
    },
    isFinal: ({ digest }) => digest !== query.seen,
  });

export const settleRollback: Handler<"POST /api/v1/rollbacks/{id}/outcome"> = (services, { key, params, body }) =>
  services.change(async ({ tx, record, announce }) => {
    const { id } = params;
    const row = found(await tx.rollback.findUnique({ where: { id } }), "such rollback");
    if (row.environment !== key.environment || !key.agents.has(row.agent)) {
      throw new Problem("forbidden", "This key may not act for the agent that made the write.");
    }
    const { status } = body;
    const reason = status === "refused" ? body.reason : undefined;
    // Two runtimes may share the folder. If either has undone the write, it is undone.
    const { count } = await tx.rollback.updateMany({
      where: { id, status: status === "done" ? { not: "done" } : "asked" },
      data: { status, reason: reason ? JSON.stringify(maskForLog(reason).value) : null, changedAt: new Date() },
    });
    if (count === 0) return;
    record({ type: "review", ...about(row), status: `rollback_${status}`, reason, detail: { write_id: row.writeId } });
    announce("reviews", id);
  });
