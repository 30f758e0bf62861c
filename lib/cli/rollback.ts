import { connect } from "@/lib/runtime/connect";
import { listWrites, rollBack } from "@/lib/runtime/guards/rollback";
import type { WriteRecord } from "@/lib/runtime/guards/write-record";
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
  usage: "(WRITE_ID | --request ID | --list) [options]",
  details:
    "Run it where the agent ran, with its GATEHOUSE_URL, GATEHOUSE_KEY and state folder. It refuses if a file has changed since.",
  options: {
    request: { type: "string", value: "ID", help: "Every write of this request" },
    list: { type: "boolean", help: "Show the writes, newest first, and change nothing" },
    ...JSON_OPTION,
  },
  async run({ values: { request: requestId, list, json }, operands: [writeId, ...more] }) {
    if (more.length > 0 || !(writeId || requestId || list)) {
      throw new UsageError("Give one write's id, --request ID or --list.");
    }
    const gatehouse = await connect({ kind: "rollback" });
    try {
      const writes = (list ? listWrites : rollBack)(gatehouse, { writeId, requestId }).map(summaryOf);
      const lines = writes.map(({ id, time, change, path, rolled_back }) =>
        list ? `${id}  ${time}  ${change} ${path}${rolled_back ? " (rolled back)" : ""}` : `${UNDONE[change]} ${path}.`,
      );
      printResult(json, writes, lines.join("\n") || (list ? "No writes." : "It was rolled back already."));
    } finally {
      await gatehouse.close();
    }
  },
});
