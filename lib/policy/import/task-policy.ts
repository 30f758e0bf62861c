import type { PatternTable } from "@/lib/policy/diff/pattern-logic";
import { isObject, type JsonObject, own } from "@/lib/policy/json";
import { quote } from "@/lib/policy/refusal";
import { policyDocument } from "@/lib/policy/schema/document";
import type { Reading } from "./gathered";
import { type DataFile, textsAt } from "./json-file";
import { ImportError } from "./notes";
import { allowOnly, block } from "./plain-lists";

const LISTS: Record<string, [typeof allowOnly, PatternTable]> = {
  allowed_read_paths: [allowOnly, "read"],
  blocked_path_patterns: [block, "read"],
  allowed_commands: [allowOnly, "commands"],
  blocked_commands: [block, "commands"],
  "write_policy.allowed_paths": [allowOnly, "write"],
};

const RESTRICTING = /block|den(?:y|ied)|forbid|disallow|exclu|prohibit|restrict|approv|confirm|permission|read_?only/i;

export function isTaskPolicy(value: JsonObject): boolean {
  return [...Object.keys(LISTS), "write_policy", "network_policy"].some((key) => key in value);
}

export function readTaskPolicy(file: DataFile, task: JsonObject, reading: Reading): void {
  const { gathered, at } = reading;
  const entries = Object.entries(task).flatMap(([key, value]): [string[], unknown][] =>
    key === "write_policy" && isObject(value)
      ? Object.entries(value).map(([inner, member]) => [[key, inner], member])
      : [[[key], value]],
  );
  for (const [path, value] of entries) {
    const key = path.join(".");
    const line = file.lineOf(path);
    const [read, table] = own(LISTS, key) ?? [];
    if (read && table) read(reading, table, textsAt(file, key.split(".")));
    else if (key === "workspace") {
      const folder = policyDocument.shape.workspace.safeParse(value);
      if (!folder.success) throw new ImportError("workspace must be a folder's absolute path.", line);
      if ((gathered.workspace ?? folder.data) !== folder.data)
        throw new ImportError("Another file names a different workspace. Import them apart.", line);
      gathered.workspace = folder.data;
    } else if (key === "network_policy") {
      if (value === "deny_all") block(reading, "hosts", [{ text: "*", line }]);
      else at(line)("Only deny_all is known as a network_policy, so no host is granted.");
    } else if (key === "write_policy.overwrite") {
      if (value !== false) at(line)("overwrite is not carried over: guarded writes replace no file.");
    } else if (RESTRICTING.test(key)) {
      throw new ImportError(
        `${quote(key)} looks like a restriction, but not one that is known here. Remove it, and add it to the policy yourself.`,
        line,
      );
    } else at(line)(`${quote(key)} is left out: a policy has no place for it.`);
  }
}
