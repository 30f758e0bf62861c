import { BOUNDS } from "@/lib/policy/bounds";
import { decisionAt } from "@/lib/policy/decision";
import type { Search } from "@/lib/policy/disk";
import { judgeUrl } from "@/lib/policy/hosts/judge";
import type { Inquiry } from "@/lib/policy/inquiry";
import { type Access, judgeMention, judgePath } from "@/lib/policy/paths/judge";
import { checkPathText, type Place, startsWith, textOf } from "@/lib/policy/paths/place";
import { count, quoteCommand, Refusal } from "@/lib/policy/refusal";
import type { TableName } from "@/lib/policy/schema/tables";
import { wildcard } from "@/lib/policy/wildcard";
import type { SimpleCommand } from "./table";
import { type GlobExpander, pathOf, type Word } from "./words";

/** Where a command may be running: undefined when the call gave no folder, "untold" after a `cd` we can't follow. */
export type Folder = Place | undefined | "untold";
export type Folders = readonly Folder[];

/** A `cd` can fail, so what comes next may run in either folder, unless `&&` or `||` says which. */
export interface Ending {
  readonly succeeded: Folders;
  readonly failed: Folders;
}

export function endingIn(folders: Folders): Ending {
  return { succeeded: folders, failed: folders };
}

const MAX_FOLDERS = 8;

export function union(first: Folders, second: Folders): Folders {
  if (first === second) return first;
  const byName = new Map([...first, ...second].map((at) => [typeof at === "object" ? textOf(at) : at, at]));
  const folders = [...byName.values()];
  return folders.length > MAX_FOLDERS ? [...folders.slice(0, MAX_FOLDERS - 1), "untold"] : folders;
}

export function either({ succeeded, failed }: Ending): Folders {
  return union(succeeded, failed);
}

const MAX_SEGMENTS = 500_000;
const MAX_GLOB_TESTS = 100_000;
/** Linux opens a stream's file afresh, so writing to /dev/stdin would replace a file that was only read. */
const FREE_FILES = { read: ["/dev/null", "/dev/stdin"], write: ["/dev/null", "/dev/stdout", "/dev/stderr"] };

/** The judging of one command line: hands what its words name to the inquiry. */
export class Line {
  private words = 0;
  private moves = 0;
  private segments = 0;
  private nesting = 0;
  /** The line may change what is ignored before a search of its own runs. */
  private mayChangeIgnores = false;
  /** Globs are expanded before the line runs, so a file that it makes could add a word that nobody judged. */
  private readonly globs = new Set<string>();
  private readonly wordLikeFiles = new Set<string>();
  /** As `cp -r folder/. .` does, under names that the line doesn't show. */
  private spillsFolder = false;

  constructor(
    readonly inquiry: Inquiry,
    /** Judges text that a command will run as shell. */
    readonly judgeScript: (line: Line, text: string, folders: Folders, depth: number) => Ending,
  ) {}

  spend(words: number): void {
    this.words += words;
    if (this.words > BOUNDS.commandWords) {
      throw new Refusal(`The command line has more than ${count(BOUNDS.commandWords)} words.`);
    }
  }

  /** The parser reads a nested expansion again at each level, so the levels are bounded. */
  nested(judge: () => void): void {
    if (++this.nesting > BOUNDS.commandDepth) throw new Refusal("The command line nests too deeply to judge.");
    judge();
    this.nesting--;
  }

  command(command: SimpleCommand): void {
    for (const layer of this.inquiry.layers) {
      const entry = layer.commands?.lookUp(command);
      if (!this.inquiry.wants(entry)) continue;
      this.inquiry.addEntry("command", [...command.variables, ...command.words].join(" "), entry, layer);
    }
  }

  path(access: Access, word: Word, folders: Folders, recursive: boolean | Search = false): void {
    if (FREE_FILES[access].includes(word.text) || word.text === "") return;
    this.mayChangeIgnores ||= access === "write";
    if (access === "write") this.noteWrite(word.text);
    const search =
      typeof recursive === "object" && this.mayChangeIgnores
        ? { ...recursive, ignores: false, skipsHidden: false }
        : recursive;
    if (word.untold === "expansion") {
      this.unknown(access, word.text);
      this.mention(access, word.text, folders);
      return;
    }
    if (word.isRedacted) this.untold(word.text, "part of the file's name was redacted");
    const path = pathOf(word);
    this.spendOnPath(folders);
    for (const folder of folders) {
      if (folder !== "untold") judgePath(this.inquiry, access, path, folder, search);
      else if (/^[/~]/.test(path)) judgePath(this.inquiry, access, path, this.inquiry.site.cwd, search);
      else this.path(access, { text: path, untold: "expansion" }, folders);
    }
  }

  mention(access: Access, text: string, folders: Folders, recursive = false): void {
    this.mayChangeIgnores ||= text.endsWith("ignore") && !text.startsWith("-");
    if (access === "write") this.noteWrite(text);
    this.spillsFolder ||= access === "write" && recursive && /(?:^|\/)\.\/*$/.test(text);
    this.spendOnPath(folders);
    for (const folder of folders) {
      judgeMention(this.inquiry, access, text, folder === "untold" ? this.inquiry.site.cwd : folder, recursive);
    }
  }

  url(word: Word): void {
    // curl and wget assume http, and curl makes several URLs of {a,b} and [1-9].
    const url = /^[a-z][a-z0-9+.-]*:\//i.test(word.text) ? word.text : `http://${word.text}`;
    const authority = /^[^/]*\/+([^/?#]*)/.exec(url)?.[1] ?? "";
    const varies = word.untold === "expansion" ? /[$`{…]/.test(authority) : /\{|\[\w+-/.test(authority);
    if (varies) this.unknown("hosts", word.text);
    else judgeUrl(this.inquiry, url);
  }

  untold(subject: string, why: string): void {
    this.inquiry.addUntold(subject, why);
  }

  /** An approver may pass what the text doesn't tell, but not through a table that grants nothing. */
  unknown(table: TableName, subject: string): void {
    this.untold(subject, "the text doesn't tell what it names");
    this.denyIfClosed(table, subject);
  }

  denyIfClosed(table: TableName, subject: string): void {
    for (const layer of this.inquiry.layers) {
      const rule = layer.closedRule(table);
      if (rule === undefined) continue;
      const reason = `${quoteCommand(subject)} is denied: ${layer.owner} grants nothing under ${table}.`;
      this.inquiry.add("untold", subject, decisionAt("deny", reason, rule));
    }
  }

  /** The folders after a change into `target`. */
  moved(target: Word, folders: Folders): Folders {
    if (++this.moves > BOUNDS.commandMoves)
      throw new Refusal(`The command line changes folder more than ${BOUNDS.commandMoves} times.`);
    if (target.untold) return ["untold"];
    const path = pathOf(target);
    const { site } = this.inquiry;
    if (path.startsWith("~") && site.home === undefined) return ["untold"];
    const moved = folders.flatMap((folder): Folders => {
      if (folder !== "untold") return site.readings(path, folder);
      return /^[/~]/.test(path) ? site.readings(path, site.cwd) : ["untold"];
    });
    for (const folder of moved) if (typeof folder === "object") checkPathText(textOf(folder));
    return union(moved, []);
  }

  /** A program may do as it likes where it runs, so only a grant to read lets the line take it out of the workspace. */
  runIn(folders: Folders): void {
    for (const folder of folders)
      if (folder !== this.inquiry.site.cwd && this.isOutside(folder)) this.path("read", { text: "." }, [folder]);
  }

  isOutside(folder: Folder): boolean {
    const { site } = this.inquiry;
    if (typeof folder !== "object" || site.workspace === undefined) return false;
    return !startsWith(site.underWorkspaceName(folder).segments, site.workspace.segments);
  }

  /** Words, folders and their depth are each bounded, but their product must be too. */
  private spendOnPath(folders: Folders): void {
    for (const folder of folders) this.segments += 4 + (typeof folder === "object" ? folder.segments.length : 0);
    if (this.segments > MAX_SEGMENTS) throw new Refusal("The command line names too many paths to judge.");
  }

  /** Whether it is certain to be a folder that exists. */
  isFolder({ text, untold }: Word, folders: Folders): boolean {
    if (untold) return false;
    if (/(?:^|\/)\.\.?\/*$/.test(text)) return true;
    return /^[\w./-]+$/.test(text) && Boolean(this.globExpander(folders)?.(`${text}/`)?.length);
  }

  /** Whether the line so far may have made files or folders that aren't on disk yet. */
  get mayHaveWritten(): boolean {
    return this.mayChangeIgnores;
  }

  globExpander([folder, another]: Folders): GlobExpander | undefined {
    const { disk } = this.inquiry;
    if (!disk?.expandGlob || typeof folder !== "object" || another) return undefined;
    return (pattern) => {
      if (/[*?[]/.test(pattern)) this.globs.add(pattern);
      return disk.expandGlob?.(pattern, textOf(folder));
    };
  }

  /** Once the whole line is known: `touch ./--force && git push *`. */
  judgeGlobs(): void {
    if (this.globs.size === 0) return;
    const files = [...this.wordLikeFiles];
    const isUnknown = this.spillsFolder || this.globs.size * files.length > MAX_GLOB_TESTS;
    for (const glob of this.globs) {
      // Only a word's start makes it an option, and brackets are read as widely as a star.
      const [start = ""] = glob.split("/");
      const matches = wildcard(start.replace(/\[.*\]|[?[]|\\./g, "*"));
      const mayAddWord = (file: string) => (file[0] === "-" || start === glob) && matches(file);
      if (isUnknown || files.some(mayAddWord)) this.untold(glob, "the line writes a file that this glob may match");
    }
  }

  /** A name with an ending is no subcommand, and unless it starts with a dash no option. */
  private noteWrite(path: string): void {
    const names = path.split("/").filter(Boolean);
    for (const [index, name] of names.entries())
      if (/^[-+]/.test(name) || (index === names.length - 1 && !name.includes("."))) this.wordLikeFiles.add(name);
  }
}
