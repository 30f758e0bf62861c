import { PATTERN_TABLES, type PatternTable } from "@/lib/policy/diff/pattern-logic";
import { count, quote } from "@/lib/policy/refusal";
import type { Reading } from "./gathered";
import type { PlacedText } from "./json-file";
import { IMPORT_BOUNDS, ImportError } from "./notes";
import { allowOnly, block } from "./plain-lists";

interface Entry extends PlacedText {
  /** With its backticks. */
  readonly written: string;
}

interface List {
  /** The line of prose, or the heading, that introduces it. */
  readonly lead: string;
  readonly entries: Entry[];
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
      list?.entries.push({ text: /^`([^`]+)`$/.exec(entry)?.[1] ?? entry, written: entry, line: index + 1 });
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
const BLOCKED_LABEL = /^[\s*_#-]{0,20}(?:blocked|forbidden|denied|prohibited)\b[\w *]{0,40}:/i;
const ALLOWING = /\b(?:allow|permit|only|no others|one place)/i;
const CONDITIONAL = /\b(?:approv|ask|confirm|review|if|when|unless|after)/i;
const SUBJECTS: [RegExp, PatternTable][] = [
  [/\b(?:commands?|runs?)\b/i, "commands"],
  [/\b(?:hosts?|domains?)\b/i, "hosts"],
  [/\b(?:writes?|saves?|outputs?)\b/i, "write"],
  [/\b(?:reads?|opens?)\b/i, "read"],
];

/** What a list is about: by the line that introduces it, else by its skill's name. */
function tablesNamed(lead: string, title: string): PatternTable[] {
  const namedIn = (text: string) => SUBJECTS.flatMap(([words, table]) => (words.test(text) ? table : []));
  if (namedIn(lead).length > 0) return namedIn(lead);
  if (/\b(?:paths?|files?)\b/i.test(lead) && BLOCKING.test(lead)) return ["read"];
  return namedIn(title.replace(/[_-]/g, " ")).slice(0, 1);
}

/** On the label's own line, or in a paragraph or code block under it. An empty list is fine. */
function blocksOutsideList(lines: readonly string[], at: number, lists: readonly List[]): boolean {
  const [label = "", next = ":"] = lines.slice(at, at + 20).flatMap((line) => line.trim() || []);
  return !lists.some(({ lead }) => lead === label) && ![label, next].every((line) => /:\**$|^#{3}/.test(line));
}

/** Taken whole, `.env (secrets)` would block nothing. */
function patternsIn({ written, line }: Entry): PlacedText[] {
  const quoted = [...written.matchAll(/`([^`]+)`|^"([^"]+)"$|^'([^']+)'$/g)].map((found) => found.slice(1).join(""));
  if (quoted.length > 0) return quoted.map((text) => ({ text, line }));
  if (!/ [(#—–]| - |[,:] /.test(written)) return [{ text: written, line }];
  throw new ImportError(`It is unclear what ${quote(written)} blocks. Put each pattern in backticks.`, line);
}

export function readSkillList(sections: readonly Section[], reading: Reading): void {
  const { gathered, at } = reading;
  const allowed: (PlacedText & { table: PatternTable })[] = [];
  if (sections.flatMap(({ lists }) => lists.flatMap(({ entries }) => entries)).length > IMPORT_BOUNDS.rules) {
    throw new ImportError(`The lists have more than ${count(IMPORT_BOUNDS.rules)} entries.`);
  }
  for (const { title, line, lines, lists } of sections) {
    const isOffered = gathered.onlySkills?.includes(title) ?? true;
    if (!isOffered) at(line)(`${quote(title)} grants nothing: it is not among the agent's allowed skills.`);
    const unlisted = lines.findIndex((text, at) => BLOCKED_LABEL.test(text) && blocksOutsideList(lines, at, lists));
    if (unlisted >= 0)
      throw new ImportError("Put what this line blocks in a list under it, each after a dash.", line + unlisted);
    for (const { lead, entries } of lists) {
      const [table, ...more] = tablesNamed(lead, title);
      if (table && BLOCKING.test(lead)) {
        for (const each of [table, ...more]) block(reading, each, entries.flatMap(patternsIn));
      } else if (table && more.length === 0 && ALLOWING.test(lead) && !CONDITIONAL.test(lead)) {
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
