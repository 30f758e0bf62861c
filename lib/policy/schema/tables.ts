import * as z from "zod";
import { parseCommandPattern } from "@/lib/policy/commands/pattern";
import { parseHostPattern } from "@/lib/policy/hosts/table";
import { parsePathPattern } from "@/lib/policy/paths/pattern";
import { parsedBy } from "./common";

export const pathPattern = parsedBy(parsePathPattern);
export const hostPattern = parsedBy(parseHostPattern);

function tableOf(pattern: z.ZodString) {
  const patterns = z.array(pattern).optional();
  return z.strictObject({
    low: patterns.describe("These run, and are logged."),
    medium: patterns.describe("These need one tap by an approver."),
    high: patterns.describe("These need an approver who writes a justification."),
    deny: patterns.describe("These never run."),
    otherwise: z.enum(["medium", "high", "deny"]).optional().describe("The tier of whatever no pattern matches."),
  });
}

export const tables = {
  read: tableOf(pathPattern).optional().describe("Files that may be read, such as docs/**. A deny also bars writing."),
  write: tableOf(pathPattern).optional().describe("Files that may be written, such as reports/**."),
  commands: tableOf(parsedBy(parseCommandPattern)).optional().describe("Commands that may run, such as git log *."),
  hosts: tableOf(hostPattern).optional().describe("Hosts that may be contacted, such as *.docs.example."),
};

export type TableName = keyof typeof tables;
export type TableDocument = z.infer<ReturnType<typeof tableOf>>;
