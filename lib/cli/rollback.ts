import { connect } from "@/lib/runtime/connect";
import { listWrites, rollBack } from "@/lib/runtime/guards/rollback";
import type { WriteRecord } from "@/lib/runtime/guards/write-record";
import { carryOutRollbacks, type RollbackOutcome } from "@/lib/runtime/loop/rollbacks";
import { apiFromEnvironment } from "./api";
import { defineCommand, JSON_OPTION, UsageError } from "./command";
import { printResult } from "./output";

const UNDONE = { created: "Removed", replaced: "Restored", deleted: "Restored" };

const summaryOf = ({ id, path, change, time, task, rolledBack = false }: WriteRecord) => ({
  id,
  time: new Date(time).toISOString(),
  request_id: task.requestId,
  change,
  path,
  rolled_back: rolledBack,
});

export default defineCommand({
  usage: "[WRITE_ID | --request ID | --list] [options]",
  details:
    "Run it where the agent ran, with its GATEHOUSE_URL, GATEHOUSE_KEY and state folder. With no id, it undoes what reviewers have asked for. It refuses if a file has changed since.",
  options: {
    request: { type: "string", value: "ID", help: "Every write of this request" },
    list: { type: "boolean", help: "Show the writes, newest first, and change nothing" },
    ...JSON_OPTION,
  },
  async run({ values: { request: requestId, list, json }, operands: [writeId, ...more] }) {
    if (more.length > 0) throw new UsageError("Give one write's id, --request ID or --list.");
    if (writeId === undefined && requestId === undefined && !list) return rollBackAsked(json);
    const gatehouse = await connect({ kind: "rollback", passive: list });
    try {
      const writes = (list ? listWrites : rollBack)(gatehouse, { writeId, requestId }).map(summaryOf);
      const lines = writes.map(({ id, time, change, path, rolled_back }) =>
        list ? `${id}  ${time}  ${change} ${path}${rolled_back ? " (rolled back)" : ""}` : `${UNDONE[change]} ${path}.`,
      );
      printResult(json, writes, lines.join("\n") || (list ? "No writes." : "It was rolled back already."));
      return 0;
    } finally {
      await gatehouse.close();
    }
  },
});

async function rollBackAsked(json: boolean | undefined): Promise<number> {
  const outcomes = new Map<string, RollbackOutcome>();
  const onRollback = (outcome: RollbackOutcome) => outcomes.set(outcome.writeId, outcome);
  const gatehouse = await connect({ kind: "rollback", onRollback });
  // Connecting does the same, but says nothing when the server can't be asked.
  await carryOutRollbacks(gatehouse, { api: apiFromEnvironment(), onRollback }).finally(() => gatehouse.close());
  const all = [...outcomes.values()].map(({ writeId: id, ...outcome }) => ({ id, ...outcome }));
  const lines = all.map(({ path, reason }) => (reason ? `Refused: ${reason}` : `Rolled back ${path}.`));
  printResult(json, all, lines.join("\n") || "No rollback waits for this state folder.");
  return all.some(({ status }) => status === "refused") ? 1 : 0;
}
