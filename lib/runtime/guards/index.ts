import type { Task } from "@/lib/runtime/task";
import { runCommandTool } from "./command";
import { listFilesTool, readFileTool, writeFileTool } from "./files";
import { httpRequestTool } from "./http";
import { sqlQueryTool } from "./sql";
import type { GuardedTool, GuardOptions } from "./tool";

export { listWrites, rollBack, type WriteSelection } from "./rollback";
export type { WriteRecord } from "./write-record";
export type { GuardedTool, GuardOptions };

/** Tools that do their own work, within the policy. Offer the model those that the policy lists. */
export function builtInTools(task: Task, options: GuardOptions = {}) {
  return {
    read_file: readFileTool(task),
    write_file: writeFileTool(task),
    list_files: listFilesTool(task),
    run_command: runCommandTool(task, options),
    http_request: httpRequestTool(task, options),
    sql_query: sqlQueryTool(task, options),
  } satisfies Record<string, GuardedTool>;
}
