import { quote } from "@/lib/policy/refusal";
import { name as agentName } from "@/lib/policy/schema/common";
import { readFields } from "./definition-fields";
import { type Markdown, readMarkdown } from "./front-matter";
import type { Reading } from "./gathered";
import { ImportError } from "./notes";
import { isSkillList, readSkillList, sectionsOf } from "./skill-list";

export function slugOf(text: string | undefined): string | undefined {
  if (agentName.safeParse(text).success) return text;
  const slug = text
    ?.toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-")
    .slice(0, 100);
  return agentName.safeParse(slug).success ? slug : undefined;
}

function textOf({ fields }: Markdown, key: string): string | undefined {
  const value = fields.find((field) => field.key === key)?.value;
  return typeof value === "string" ? value.trim() : undefined;
}

/** By the file's name where that tells, and else by what it holds. */
export function isSkillFile(path: string, text: string): boolean {
  if (/skills?(?: ?\(\d+\))?\.md$/i.test(path)) return true;
  if (/(?:agents?|claude|gemini)\.md$|(?:^|[\\/])agents[\\/]/i.test(path)) return false;
  return /^[ \t]*allowed[-_]?tools[ \t]*:/im.test(text) || isSkillList(text, sectionsOf(text));
}

/** The folder of `NAME/SKILL.md`, as `exportPolicy` writes it. */
export function skillFolderOf(path: string): string | undefined {
  const folder = /([^\\/]+)[\\/]skill\.md$/i.exec(path)?.[1];
  if (folder === undefined || /^\.+$/.test(folder)) return undefined;
  return folder.replace(/%([\dA-F]{2})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

export function skillNameOf(path: string, text: string): string {
  const title = /^[ \t]*# (.+)/m.exec(text)?.[1];
  return slugOf(textOf(readMarkdown(text), "name")) ?? slugOf(title) ?? slugOf(skillFolderOf(path)) ?? "skill";
}

export function readSkill(path: string, text: string, reading: Reading): void {
  const { fields } = readMarkdown(text);
  const sections = sectionsOf(text);
  const keep = (name: string, written: string, line = 1) => {
    const skill = `${written.trimEnd()}\n`;
    const { skills } = reading.gathered;
    if ((skills.get(name) ?? skill) !== skill)
      throw new ImportError(`Another skill is named ${quote(name)}. Rename one.`, line);
    skills.set(name, skill);
  };
  if (fields.length === 0 && isSkillList(text, sections)) {
    for (const { title, lines, line } of sections) keep(title, lines.join("\n"), line);
    readSkillList(sections, reading);
  } else {
    const name = skillNameOf(path, text);
    keep(name, text);
    const isOffered = reading.gathered.onlySkills?.some((allowed) => slugOf(allowed) === name) ?? true;
    readFields(fields, isOffered ? "skill" : "barred skill", reading);
  }
}

export function readInstructions(text: string, reading: Reading): void {
  const { gathered, at } = reading;
  const markdown = readMarkdown(text);
  const title = /^\s*#\s+(\S+)\s*$/.exec(markdown.body.trimStart().split("\n", 1)[0] ?? "")?.[1];
  const name = slugOf(textOf(markdown, "name"));
  if (name && gathered.agent && name !== gathered.agent) {
    at(1)(`A policy is for one agent, so ${quote(name)} is merged into ${quote(gathered.agent)}.`);
  }
  gathered.agent ??= name ?? (title && /[-_]/.test(title) ? slugOf(title) : undefined);
  gathered.description ??= textOf(markdown, "description");
  if (markdown.body.trim() !== "") gathered.instructions.push(`${markdown.body.trimEnd()}\n`);
  readFields(markdown.fields, "agent", reading);
  for (const { title, line, lists } of sectionsOf(text)) {
    if (/^allowed\s+skills:?$/i.test(title)) {
      gathered.onlySkills = lists.flatMap(({ entries }) => entries.map(({ text }) => text));
      at(line)(
        "A skill's name grants nothing by itself: its files and commands come from SKILL.md or the task's JSON.",
      );
    } else if (/^(?:forbidden|prohibited|review\s+policy|output\s+artifact)/i.test(title)) {
      at(line)(`${quote(title)} is kept as instructions, which guide the model and are not enforced.`);
    }
  }
}
