import { editNotice } from "@/lib/runtime/frameworks/shared";
import { inProcess, testAdapter } from "./suite";

testAdapter(
  inProcess((task, run, tool, args) =>
    task.perform(tool, args, run(tool)).then(
      (completed) => [editNotice(completed), JSON.stringify(completed.result)].join(" "),
      (error) => error.reason,
    ),
  ),
);
