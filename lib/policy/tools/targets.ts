import { judgeArgv, judgeCommandLine } from "@/lib/policy/commands/judge";
import { judgeUrl } from "@/lib/policy/hosts/judge";
import type { Inquiry } from "@/lib/policy/inquiry";
import { isObject, type JsonObject, own } from "@/lib/policy/json";
import { judgeMention, judgePath } from "@/lib/policy/paths/judge";
import type { Place } from "@/lib/policy/paths/place";
import { quote, Refusal } from "@/lib/policy/refusal";
import type { ToolDocument } from "@/lib/policy/schema/tools";
import { judgeSql } from "@/lib/policy/sql/judge";
import { expandBraces } from "@/lib/policy/wildcard";
import { type BuiltInKind, type BuiltInTool, namesIn } from "./built-in";

interface Target {
  readonly path: string;
  readonly keys: readonly string[];
  readonly kind: BuiltInKind;
}

const SHALLOW: Partial<Record<BuiltInKind, BuiltInKind>> = { search: "read", moved: "write" };
const PATCHED_FILE = /^\*\*\* (?:Add File|Update File|Delete File|Move to):(.*)$/s;

/** Finds what a tool's arguments name, and has each looked up in its table. */
export class Targets {
  private readonly targets: Target[];
  private readonly folderArguments: string[];
  private readonly readsHere: BuiltInTool["readsHere"];
  private readonly searchOf: BuiltInTool["search"];
  private readonly needsOne: boolean;

  constructor(tool: ToolDocument, builtIn: BuiltInTool | undefined, isNamed: (argument: string) => boolean) {
    const inherited = Object.entries(builtIn?.kinds ?? {}).filter(([argument]) => isNamed(argument));
    const kinds: Record<string, BuiltInKind> = { ...Object.fromEntries(inherited), ...tool.kinds };
    // Saying `read` of a search tool's folder doesn't make the search shallow.
    for (const [argument, kind] of inherited) if (kinds[argument] === SHALLOW[kind]) kinds[argument] = kind;
    this.targets = Object.entries(kinds).map(([path, kind]) => ({ path, keys: path.split("."), kind }));
    this.folderArguments = namesIn(builtIn?.folder);
    this.readsHere = inherited.length > 0 ? builtIn?.readsHere : undefined;
    this.searchOf = builtIn?.search;
    this.needsOne = inherited.length > 0 && tool.input === undefined;
  }

  judge(args: JsonObject, inquiry: Inquiry): void {
    let given = 0;
    for (const target of this.targets) {
      const found = this.visit(target, args, 0, args, inquiry);
      if (target.kind !== "glob") given += found;
    }
    if (given > 0) return;
    if (this.readsHere)
      judgePath(inquiry, "read", ".", inquiry.site.cwd, this.readsHere === "search" && (this.searchOf?.(args) ?? true));
    else if (this.needsOne) throw new Refusal(`The argument ${quote(this.targets[0]?.path ?? "")} is missing.`);
  }

  /** How many values it judged. */
  private visit(target: Target, value: unknown, depth: number, args: JsonObject, inquiry: Inquiry): number {
    if (value === undefined || value === null) return 0;
    if (inquiry.isSettled) return 1;
    const key = target.keys[depth];
    if (typeof value === "string" && key === undefined) {
      this.judgeText(target.kind, value, args, inquiry);
      return 1;
    }
    if (isObject(value) && key !== undefined) return this.visit(target, own(value, key), depth + 1, args, inquiry);
    if (!Array.isArray(value)) throw new Refusal(`The argument ${quote(target.path)} must be text to be judged.`);
    if (target.kind === "argv" && value.every((word) => typeof word === "string")) {
      judgeArgv(inquiry, value, this.foldersOf(args, inquiry));
      return 1;
    }
    if (target.kind === "argv") throw new Refusal(`The argument ${quote(target.path)} must be a list of words.`);
    let found = 0;
    for (const item of value) found += this.visit(target, item, depth, args, inquiry);
    return found;
  }

  private judgeText(kind: BuiltInKind, text: string, args: JsonObject, inquiry: Inquiry): void {
    if (kind === "read" || kind === "write") judgePath(inquiry, kind, text, inquiry.site.cwd);
    else if (kind === "url") judgeUrl(inquiry, text);
    else if (kind === "sql") judgeSql(inquiry, text);
    else if (kind === "command" || kind === "argv") judgeCommandLine(inquiry, text, this.foldersOf(args, inquiry));
    else if (kind === "search") judgePath(inquiry, "read", text, inquiry.site.cwd, true);
    else if (kind === "moved")
      for (const access of ["read", "write"] as const)
        judgePath(inquiry, access, text, inquiry.site.cwd, this.searchOf?.(args) ?? true);
    else if (kind === "glob") for (const folder of this.foldersOf(args, inquiry)) judgeGlob(inquiry, text, folder);
    else if (kind === "files") judgeGlob(inquiry, text, inquiry.site.cwd, true);
    else if (kind === "patch") judgePatch(inquiry, text);
    else judgeProse(inquiry, text);
  }

  private foldersOf(args: JsonObject, inquiry: Inquiry): (Place | undefined)[] {
    const { site } = inquiry;
    const folders: Place[] = [];
    for (const argument of this.folderArguments) {
      const folder = own(args, argument);
      if (folder === undefined || folder === null || folder === "") continue;
      if (typeof folder !== "string") throw new Refusal(`The argument ${quote(argument)} must be text to be judged.`);
      judgeMention(inquiry, "read", folder, site.cwd);
      folders.push(...site.readings(folder, site.cwd));
    }
    return folders.length > 0 ? folders : [site.cwd];
  }
}

/** A pattern lists the folder before its first wildcard. */
function judgeGlob(inquiry: Inquiry, pattern: string, folder: Place | undefined, readsFiles = false): void {
  const alternatives = pattern.length < 1024 ? expandBraces(pattern) : undefined;
  if (!alternatives) throw new Refusal("The file pattern is too long to judge.");
  for (const alternative of alternatives) {
    const wild = alternative.search(/[*?[{(]/);
    const start = wild < 0 ? alternative : alternative.slice(0, alternative.lastIndexOf("/", wild) + 1);
    if (/(?:^|[\\/(|])\.\.(?:$|[\\/)|])/.test(alternative.slice(start.length))) {
      throw new Refusal(`The file pattern ${quote(pattern)} climbs out of folders that it doesn't name.`);
    }
    const search = readsFiles && (wild < 0 || { only: [alternative.slice(start.length)] });
    if (start !== "" || readsFiles) judgePath(inquiry, "read", start || ".", folder, search);
    if (readsFiles) judgeMention(inquiry, "read", alternative, folder);
  }
}

function judgePatch(inquiry: Inquiry, patch: string): void {
  const files = patch.split("\n").flatMap((line) => PATCHED_FILE.exec(line.trim())?.[1]?.trim() ?? []);
  if (files.length === 0) throw new Refusal("The patch names no file.");
  for (const file of files) judgePath(inquiry, "write", file, inquiry.site.cwd);
}

function judgeProse(inquiry: Inquiry, text: string): void {
  const urls = text.split(/\s+/).filter((word) => word.includes("://"));
  if (urls.length === 0) throw new Refusal("The text names no URL.");
  for (const url of urls) judgeUrl(inquiry, url.replace(/^[("'<]+/, ""));
}
