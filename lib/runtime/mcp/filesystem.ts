import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import type { CallContext } from "@/lib/policy/decision";
import type { Disk } from "@/lib/policy/disk";
import { isObject, type JsonObject, own } from "@/lib/policy/json";
import { FILESYSTEM_TOOLS } from "@/lib/policy/tools/mcp-built-in";
import { localDisk } from "@/lib/runtime/disk";
import { replacedText } from "@/lib/runtime/replaced-text";
import type { ServerSpec } from "./server-spec";
import type { Link } from "./upstream/link";

const SERVER_NAME = "secure-filesystem-server";
const MAX_EXCLUDED = 500;
const GLOB_SYNTAX = /[\\*?[\]{}()!#]|^\s|\s$/;

/** How one call is judged, and how its arguments are then spelt for the server. */
export interface FileCall {
  context: CallContext;
  disk: Disk;
  currentText(): string | undefined;
  spell(args: JsonObject): JsonObject;
}

/** Makes the official filesystem server open the very files that were judged. */
export class Filesystem {
  static async of(link: Link, spec: ServerSpec): Promise<Filesystem | undefined> {
    if (link.client.getServerVersion()?.name !== SERVER_NAME) return undefined;
    const call = { name: "list_allowed_directories", arguments: {} };
    const { content } = await link.request("tools/call", call, { signal: AbortSignal.timeout(10_000) });
    const [block] = Array.isArray(content) ? content : [];
    const folder = isObject(block) ? String(block.text).split("\n")[1] : undefined;
    return new Filesystem(folder || undefined, ("env" in spec && spec.env.HOME) || homedir());
  }

  constructor(
    /** Its first allowed folder, where its relative paths start. */
    private readonly folder: string | undefined,
    private readonly home: string,
  ) {}

  prepare(tool: string, asked: unknown, given: CallContext, policyWorkspace?: string): FileCall | undefined {
    const kinds = own(FILESYSTEM_TOOLS, tool)?.kinds;
    if (!kinds) return undefined;
    const { home } = this;
    const workspace = given.workspace ?? this.folder;
    const cwd = this.folder ?? policyWorkspace ?? workspace;
    const absolute = (path: unknown): unknown => {
      if (Array.isArray(path)) return path.map(absolute);
      if (typeof path !== "string") return path;
      return /^~(?:$|[\\/])/.test(path) ? join(home, path.slice(1)) : resolve(cwd ?? sep, path);
    };
    const canExclude = kinds.path === "search";
    let excluded: string[] = [];

    return {
      context: { workspace, cwd, home },
      disk: {
        realPath,
        searchReaches(folder, isGuarded) {
          if (!canExclude) return localDisk.searchReaches(folder, isGuarded);
          const guarded = guardedIn(folder, isGuarded);
          excluded = guarded.names;
          return !guarded.isAll;
        },
      },
      currentText() {
        const path = tool === "write_file" && isObject(asked) ? absolute(asked.path) : undefined;
        return typeof path === "string" ? replacedText(path) : undefined;
      },
      spell(args) {
        const spelt = { ...args };
        for (const name of Object.keys(kinds)) if (name in args) spelt[name] = absolute(args[name]);
        if (excluded.length > 0) spelt.excludePatterns = [args.excludePatterns ?? [], excluded].flat();
        return spelt;
      },
    };
  }
}

/** The server drops `..` before it follows links, and takes a name in another Unicode form for the one on disk. */
function realPath(path: string): string {
  return localDisk.realPath(asOnDisk(resolve(path)));
}

function asOnDisk(path: string): string {
  if (dirname(path) === path || existsSync(path)) return path;
  const folder = asOnDisk(dirname(path));
  const name = basename(path);
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  return join(
    folder,
    names.includes(name) ? name : (names.find((other) => other.normalize() === name.normalize()) ?? name),
  );
}

/** What a search of the folder must leave out, as patterns for the server, and whether that is all of it. */
function guardedIn(folder: string, isGuarded: (path: string) => boolean): { names: string[]; isAll: boolean } {
  const names: string[] = [];
  let isAll = true;
  const isTooLarge = localDisk.searchReaches(folder, (path) => {
    const name = relative(folder, path).replaceAll(sep, "/");
    // The server names a link, and doesn't follow it.
    const isReached = name !== "" && name !== ".." && !name.startsWith("../");
    if (!isReached || names.some((parent) => `${name}/`.startsWith(`${parent}/`)) || !isGuarded(path)) return false;
    if (GLOB_SYNTAX.test(name) || names.length === MAX_EXCLUDED) isAll = false;
    else names.push(name);
    return false;
  });
  return { names, isAll: isAll && !isTooLarge };
}
