import { BOUNDS } from "@/lib/policy/bounds";
import type { CallContext } from "@/lib/policy/decision";
import type { Disk } from "@/lib/policy/disk";
import { quote, Refusal } from "@/lib/policy/refusal";
import {
  checkPathText,
  hasShortName,
  type Place,
  parseFolder,
  ROOT,
  resolvePosix,
  resolveWindows,
  startsWith,
  textOf,
  WINDOWS_ABSOLUTE,
} from "./place";

/** ASCII with nothing that any system reads specially: most paths, and they need no further checks. */
const PLAIN = /^[\w./@+-]+$/;
const URL_LIKE = /^(?:file:|[a-z][a-z0-9+.-]+:\/\/)/i;

/** The folders that give a call's paths their meaning. */
export class Site {
  readonly workspace: Place | undefined;
  readonly cwd: Place | undefined;
  readonly home: Place | undefined;
  private realWorkspace: Place | undefined;

  constructor(
    workspace: Place | undefined,
    context: CallContext | undefined,
    readonly disk?: Disk,
  ) {
    this.workspace = workspace ?? contextFolder(context?.workspace, "workspace");
    this.home = contextFolder(context?.home, "home");
    const cwd = context?.cwd;
    const isRelative = typeof cwd === "string" && !cwd.startsWith("/") && !WINDOWS_ABSOLUTE.test(cwd);
    this.cwd = isRelative ? this.readings(cwd, this.workspace)[0] : (contextFolder(cwd, "cwd") ?? this.workspace);
  }

  /** Each file that the text may mean. There are several only where systems or programs would read it differently. */
  readings(text: string, cwd: Place | undefined): Place[] {
    const isPlain = text.length <= BOUNDS.pathCharacters && PLAIN.test(text);
    if (isPlain && cwd?.windows === false) return [resolvePosix(text, cwd)];
    checkPathText(text);
    if (URL_LIKE.test(text)) throw new Refusal(`${quote(text)} is a URL, not a path.`);
    const [path, base] = this.withoutTilde(text, cwd);
    if (base?.windows || (base === undefined && WINDOWS_ABSOLUTE.test(path))) {
      const place = resolveWindows(path, base);
      if (!hasShortName(place, this.workspace)) return [place];
      throw new Refusal(`The path ${quote(text)} uses a Windows short name. Give the full name.`);
    }
    if (base === undefined && !path.startsWith("/")) {
      throw new Refusal(`The path ${quote(text)} is relative, and there is no workspace or context.cwd to start from.`);
    }
    const spellings = new Set([path, path.replaceAll("\\", "/"), path.trim() || path]);
    const places = [...spellings].map((spelling) => resolvePosix(spelling.normalize("NFC"), base ?? ROOT));
    return WINDOWS_ABSOLUTE.test(path) ? [resolveWindows(path, undefined), ...places] : places;
  }

  /** Where the text leads on disk, links followed. The text goes as written, as `link/..` is not `.`. */
  realPlace(text: string, cwd: Place | undefined): Place | undefined {
    if (this.disk === undefined) return undefined;
    const [path, base] = this.withoutTilde(text, cwd);
    const isAbsolute = path.startsWith("/") || (base?.windows !== false && WINDOWS_ABSOLUTE.test(path));
    return parseFolder(this.disk.realPath(isAbsolute || base === undefined ? path : `${textOf(base)}/${path}`));
  }

  /** The workspace may itself be behind a link; its files are judged under the name that the policy knows. */
  underWorkspaceName(place: Place): Place {
    const { workspace, disk } = this;
    if (workspace === undefined || disk === undefined) return place;
    this.realWorkspace ??= parseFolder(disk.realPath(textOf(workspace)));
    const real = this.realWorkspace.segments;
    if (!startsWith(place.segments, real)) return place;
    return {
      segments: [...workspace.segments, ...place.segments.slice(real.length)],
      folded: [...workspace.folded, ...place.folded.slice(real.length)],
      windows: workspace.windows,
    };
  }

  private withoutTilde(text: string, cwd: Place | undefined): [string, Place | undefined] {
    if (!/^~(?:$|[\w\\/+-])/.test(text)) return [text, cwd];
    if (!/^~(?:$|[\\/])/.test(text)) throw new Refusal(`The path ${quote(text)} starts at an unknown home folder.`);
    if (this.home === undefined) throw new Refusal(`The path ${quote(text)} needs context.home, which is not set.`);
    return [`./${text.slice(2)}`, this.home];
  }
}

const MAX_REMEMBERED_FOLDERS = 256;
/** A host program sends the same few folders with every call. */
const parsedFolders = new Map<string, Place>();

function contextFolder(value: unknown, key: string): Place | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value !== "string") throw new Refusal(`context.${key} must be text.`);
  let folder = parsedFolders.get(value);
  if (folder === undefined) {
    folder = parseFolder(value);
    if (parsedFolders.size === MAX_REMEMBERED_FOLDERS) parsedFolders.clear();
    parsedFolders.set(value, folder);
  }
  return folder;
}
