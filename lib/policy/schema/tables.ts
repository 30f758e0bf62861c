import * as z from "zod";
import { parseCommandPattern } from "@/lib/policy/commands/pattern";
import { parseHostPattern } from "@/lib/policy/hosts/table";
import { parsePathPattern } from "@/lib/policy/paths/pattern";
import { Refusal } from "@/lib/policy/refusal";
import { parsedBy } from "./common";

/** What a word processor or a page makes of a pattern. As a restriction it would silently match nothing. */
const MISTYPED: [RegExp, string][] = [
  [/^[“”‘’]|[“”‘’]$/, "Its quotes are typographic. Type plain ones."],
  [/[\u00ad\u200b\u2060\ufeff]/, "It holds an invisible character. Type it again."],
  [/[^\\],$|\*[,，]\s|\*，|, \*/, "Give each pattern an item of its own, with no comma."],
  [/^(?:Bash|Read|Edit|Write)\(.*\)$/, "That is a rule of Claude Code. Write only what stands between its brackets."],
];
const MISTYPED_OPTION: [RegExp, string] = [
  /\s[\u2010-\u2015\u2212]+[A-Za-z]/,
  "Its dash is typographic. Type - or --.",
];

function pattern(parse: (text: string) => unknown, mistakes = MISTYPED) {
  return parsedBy((text) => {
    const [, remedy] = mistakes.find(([mistake]) => mistake.test(text)) ?? [];
    if (remedy) throw new Refusal(remedy);
    parse(text);
  });
}

export const pathPattern = pattern(parsePathPattern);
const commandPattern = pattern(parseCommandPattern, [...MISTYPED, MISTYPED_OPTION]);
export const hostPattern = parsedBy(parseHostPattern);

function tableOf(item: z.ZodString) {
  const patterns = z.array(item).optional();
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
  commands: tableOf(commandPattern).optional().describe("Commands that may run, such as git log *."),
  hosts: tableOf(hostPattern).optional().describe("Hosts that may be contacted, such as *.docs.example."),
};

export type TableName = keyof typeof tables;
export type TableDocument = z.infer<ReturnType<typeof tableOf>>;
