import { PATTERN_TABLES, type PatternTable } from "@/lib/policy/diff/pattern-logic";
import { count, quote } from "@/lib/policy/refusal";
import type { Reading } from "./gathered";
import type { PlacedText } from "./json-file";
import { IMPORT_BOUNDS, ImportError } from "./notes";
import { allowOnly, block } from "./plain-lists";

interface List {
  /** The line of prose, or the heading, that introduces it. */
  readonly lead: string;
  readonly entries: PlacedText[];
}

export interface Section {
  readonly title: string;
  readonly line: number;
  readonly lines: string[];
  readonly lists: List[];
}

/** The parts of a text under its `##` headings. */
export function sectionsOf(text: string): Section[] {
  const sections: Section[] = [];
  let lead = "";
  let list: List | undefined;
  let isCode = false;
  for (const [index, written] of text.split("\n").entries()) {
    const line = written.trim();
    if (line.startsWith("```")) isCode = !isCode;
    const title = isCode ? undefined : /^##(?!#)\s*(.+)$/.exec(line)?.[1];
    if (title) sections.push({ title: title.replace(/[`*#]/g, "").trim(), line: index + 1, lines: [], lists: [] });
    const section = sections.at(-1);
    section?.lines.push(written);
    if (line === "" || isCode || section === undefined) continue;
    const entry = /^(?:[-*+•]|\d+[.)])\s+(.+)$/.exec(line)?.[1];
    if (entry === undefined || /:\**$/.test(entry.replace(/:\*$/, ""))) [lead, list] = [line, undefined];
    else {
      if (list === undefined) section.lists.push({ lead, entries: [] });
      list = section.lists.at(-1);
      list?.entries.push({ text: /^`([^`]+)`$/.exec(entry)?.[1] ?? entry, line: index + 1 });
    }
  }
  return sections;
}

/** Several skills in one file, each under its name. */
export function isSkillList(text: string, sections: readonly Section[]): boolean {
  const areNames = (shape: RegExp) => sections.length > 0 && sections.every(({ title }) => shape.test(title));
  return (/^\s*#\s*skills?\b/i.test(text) && areNames(/^[\w.-]+$/)) || areNames(/^[a-z0-9]+(?:_[a-z0-9]+)+$/);
}

const BLOCKING =
  /\b(?:block|forbid|den[yi]|never|not\b|disallow|prohibit|exclu|except|avoid|skip|ignore|cannot)|n['’]t\b/i;
const ALLOWING = /\b(?:allow|permit|only|no others|one place)/i;
const CONDITIONAL = /\b(?:approv|ask|confirm|review|if|when|unless|after)/i;
const SUBJECTS: [RegExp, PatternTable][] = [
  [/\b(?:commands?|runs?)\b/i, "commands"],
  [/\b(?:hosts?|domains?)\b/i, "hosts"],
  [/\b(?:writes?|saves?|outputs?)\b/i, "write"],
  [/\b(?:reads?|opens?)\b/i, "read"],
];

export function readSkillList(sections: readonly Section[], reading: Reading): void {
  const { gathered, at } = reading;
  const allowed: (PlacedText & { table: PatternTable })[] = [];
  if (sections.flatMap(({ lists }) => lists.flatMap(({ entries }) => entries)).length > IMPORT_BOUNDS.rules) {
    throw new ImportError(`The lists have more than ${count(IMPORT_BOUNDS.rules)} entries.`);
  }
  for (const { title, line, lists } of sections) {
    const isOffered = gathered.onlySkills?.includes(title) ?? true;
    if (!isOffered) at(line)(`${quote(title)} grants nothing: it is not among the agent's allowed skills.`);
    for (const { lead, entries } of lists) {
      const subjectIn = (text: string) => SUBJECTS.find(([words]) => words.test(text))?.[1];
      const table =
        subjectIn(lead) ??
        (/\b(?:paths?|files?)\b/i.test(lead) && BLOCKING.test(lead) ? "read" : subjectIn(title.replace(/[_-]/g, " ")));
      if (table && BLOCKING.test(lead)) block(reading, table, entries);
      else if (table && ALLOWING.test(lead) && !CONDITIONAL.test(lead)) {
        if (isOffered) allowed.push(...entries.map((entry) => ({ ...entry, table })));
      } else {
        const message = `It is unclear what the list under ${quote(lead)} allows or blocks. Introduce it as "Allowed commands:", "Allowed to read:", "Allowed to write:" or "Blocked paths:".`;
        throw new ImportError(message, entries[0]?.line);
      }
    }
  }
  for (const table of PATTERN_TABLES) {
    const entries = allowed.filter((entry) => entry.table === table);
    if (entries.length > 0) allowOnly(reading, table, entries);
  }
}
