import type { Search } from "@/lib/policy/disk";
import { own } from "@/lib/policy/json";
import { searchOfCommand } from "@/lib/policy/searches";
import type { Folders, Line } from "./line";
import { type Arguments, hasOption, type Option, readArguments } from "./options";
import { programName } from "./pattern";
import type { Program, Role } from "./programs";
import { IS_PLAIN } from "./scripts";
import { pathOf, plainWord, type Word } from "./words";

const NO_OPTIONS = {};
const HERE = plainWord(".");

/** Judges the files and hosts among a well-known program's words. */
export function judgeOperands(
  line: Line,
  program: Program,
  words: readonly Word[],
  folders: Folders,
  hasInput: boolean,
) {
  const name = words[0]?.text ?? "";
  const given = readArguments<Role>(words.slice(1), program.options ?? NO_OPTIONS, false);
  if (given.guessed) line.untold(name, "its options can be read in more than one way");
  if (program.untold === true || hasOption(given, program.untold)) line.untold(name, OPAQUE);
  const recursive = program.recursive === true || hasOption(given, program.recursive);
  const search = recursive && searchOfCommand(programName(name), given);
  const inPlace = hasOption(given, program.inPlace);

  // BSD's `sed -i ''` gives an empty suffix as a word of its own.
  const operands = given.operands.filter((word, index) => !(inPlace && index === 0 && word.text === ""));
  const roles: [Role, Word | undefined][] = given.options.flatMap(({ role, value }) =>
    role === "flag" || role === "attached" ? [] : [[role, value]],
  );
  if (program.first && !hasOption(given, program.firstGivenBy)) roles.push([program.first, operands.shift()]);
  if (program.last && operands.length > 1 && !roles.some(([role]) => role === "destination")) {
    const last = operands.pop() as Word;
    if (operands.length > 1 && given.unsure.includes(last))
      line.untold(name, "its destination may be an option's value");
    roles.push([program.last, last]);
  }
  if (operands.length <= given.unsure.length && readsHere(program, recursive, hasInput, line, folders))
    operands.push(HERE);
  for (const operand of operands) roles.push([inPlace ? "move" : program.operands, operand]);
  for (const option of given.options) {
    const { role, value } = option;
    // `awk 'script' -e …` runs the first.
    if (option.isLate && value && role !== "text" && role === program.first) roles.push([role, given.operands[0]]);
    else if (value && mayBeOperand(option, program) && /\/./.test(value.text)) roles.push([program.operands, value]);
  }

  for (const [role, word] of roles) {
    if (
      word === undefined ||
      (word.text === "-" && role !== "untold" && role !== "move" && program.operands !== "write")
    )
      continue;
    judgeWord(line, role, word, folders, search);
    if (role === "destination") judgeLanding(line, word, { ...given, operands }, folders, recursive);
  }
  if (program.ending) judgeRenamed(line, program.ending, operands, folders);
  if (inPlace) judgeBackups(line, given, operands, folders);
  if (program.saves) judgeDownloads(line, program.saves, given, roles, folders);
}

const OPAQUE = "it does things that the command line doesn't show";

/**
 * BSD's `head a -n /etc/passwd` prints that file, and so does `nl -s -w /etc/passwd`, where -w is the separator. Every
 * grep knows better, and we know each option of a program that takes a script or a pattern.
 */
function mayBeOperand({ name, role, isLate, followsFlag }: Option<Role>, program: Program): boolean {
  if (role !== "text" || program.operands === "url" || program.here) return false;
  return (isLate && name.length === 2) || (followsFlag && !program.first);
}

function readsHere({ here }: Program, recursive: boolean, hasInput: boolean, line: Line, folders: Folders): boolean {
  // A bare `ls` names no file, unless the line has moved somewhere first.
  if (here === "list") return folders.some((folder) => folder !== line.inquiry.site.cwd);
  return here === "search" ? recursive : here === "filter" && !hasInput;
}

/** Sources land inside a folder that is there. Otherwise a source becomes the destination, with all that it holds. */
function judgeLanding(line: Line, target: Word, given: Arguments<Role>, folders: Folders, recursive: boolean): void {
  const path = pathOf(target);
  for (const source of given.operands) line.mention("write", `${path}/${baseName(source.text)}`, folders, recursive);
  if (!recursive) return;
  const isFolder =
    given.operands.length > 1 || hasOption(given, "-t --target-directory") || line.isFolder(target, folders);
  if (!isFolder || hasOption(given, "-T --no-target-directory")) line.mention("write", path, folders, true);
}

function judgeRenamed(line: Line, ending: string, files: readonly Word[], folders: Folders): void {
  for (const path of files.map(pathOf))
    line.mention("write", path.endsWith(ending) ? path.slice(0, -ending.length) : path + ending, folders);
}

function baseName(path: string): string {
  return path.split("/").findLast((segment) => segment !== "") ?? "";
}

function judgeWord(line: Line, role: Role, word: Word, folders: Folders, recursive: false | Search): void {
  const { text } = word;
  const part = (path: string): Word => (word.untold ? { ...word, text: path } : { text: path });
  if (role === "read" || role === "move") line.path("read", word, folders, recursive);
  if (role === "write" || role === "move") line.path("write", word, folders, recursive);
  if (role === "mayWrite") line.mention("write", pathOf(word), folders);
  if (role === "destination") line.path("write", word, folders);
  if (role === "url") line.url(word);
  if (role === "untold" || own(IS_PLAIN, role)?.(text) === false) {
    line.untold(text, OPAQUE);
  }
  if (role === "setting" && /^[io]f=/.test(text))
    line.path(text[0] === "i" ? "read" : "write", part(text.slice(3)), folders);
  if (role === "data") {
    // @file, name@file, name=@file;type=… and name=<file
    const files = /^(?:[^\s=@{"]*@|[^\s=]*=[@<])(.*)$/s.exec(text)?.[1];
    if (/%output\{|;\s*headers=[@<]/.test(text)) line.untold(text, OPAQUE);
    if (files === undefined || files === "-") return;
    for (const file of new Set([
      files,
      ...files.split(",").map((one) => one.split(";")[0]?.replaceAll('"', "") ?? ""),
    ])) {
      line.path("read", part(file), folders);
    }
  }
}

function judgeBackups(line: Line, given: Arguments<Role>, files: readonly Word[], folders: Folders): void {
  const suffix = given.options.findLast(({ role, value }) => role === "attached" && value)?.value?.text;
  if (suffix === undefined) return;
  if (/[*/]/.test(suffix)) line.untold(suffix, OPAQUE);
  for (const file of files) line.mention("write", pathOf(file) + suffix, folders);
}

function judgeDownloads(
  line: Line,
  saves: NonNullable<Program["saves"]>,
  given: Arguments<Role>,
  roles: [Role, Word | undefined][],
  folders: Folders,
): void {
  if (saves.unless ? hasOption(given, saves.unless) : !hasOption(given, saves.with)) return;
  for (const [role, url] of roles) {
    if (role !== "url" || url === undefined) continue;
    const name = url.text.split(/[?#]/, 1)[0]?.split("/").at(-1) || "index.html";
    line.path(
      "write",
      name.includes("%") || url.untold ? { text: name, untold: "expansion" } : plainWord(name),
      folders,
    );
  }
}
