import { type Dirent, lstatSync, readdirSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { textOf } from "@/lib/policy/paths/place";
import { localDisk } from "@/lib/runtime/disk";
import type { Reach } from "@/lib/runtime/guards/reach";
import { covers, isWithin, type Region, regionsOf } from "./regions";
import { holdsSystem, isOwn, isSystem, nodePrograms } from "./system";

const MAX_ENTRIES = 500_000;
/** Stands for any name that no pattern mentions. */
export const ANY_NAME = "\u{10FFFD}";

/** A folder on this disk, with the policy's verdict on all that it holds. */
export interface Folder {
  path: string;
  /** Any new name in it could be read, so the real folder can be shown. */
  isOpen: boolean;
  /** It was searched, and isn't only on the way to somewhere else. */
  isListed: boolean;
  takesWrites: boolean;
  files: string[];
  links: string[];
  folders: Folder[];
  hidden: { path: string; isFolder: boolean }[];
}

/** Judges every file that a grant could match, from the root down. */
export function scan(reach: Reach, cwd: string): Folder {
  const declared = (reach.settings.programs ?? []).map((path) => localDisk.realPath(path));
  const programs = [...declared, ...nodePrograms()].filter((path) => !isSystem(path));
  const workspace = reach.site.workspace ? reach.locate(textOf(reach.site.workspace)) : cwd;
  const counts = ({ base }: Region) => !isSystem(base) || (isWithin(base, workspace) && !holdsSystem(workspace));
  const writes = regionsOf(reach, "write").filter(counts);
  const regions = [
    ...regionsOf(reach, "read").filter(counts),
    ...writes,
    ...[cwd, workspace].map((base) => ({ base, depth: 1, sample: base })).filter(counts),
    ...programs.flatMap((path) => [
      { base: path, depth: Number.POSITIVE_INFINITY, sample: path },
      { base: dirname(path), depth: 1, sample: path },
    ]),
  ];
  const isShown = (path: string) =>
    reach.isReadable(path) || (programs.some((folder) => isWithin(path, folder)) && !reach.isRestricted("read", path));
  const leadsOn = (path: string) => regions.some(({ base }) => isWithin(base, path));
  const all: Folder[] = [];
  let entries = 0;

  function visit(path: string): Folder | undefined {
    const isListed = regions.some((region) => covers(region, path));
    const found = isListed ? list(path) : stepsFrom(path, regions);
    if (!found) return undefined;
    entries += found.length;
    if (entries > MAX_ENTRIES) {
      throw new Error(`The policy's grants cover over ${MAX_ENTRIES} files, too many for a sandbox. Narrow them.`);
    }
    // A name that is not UTF-8 can't be judged or masked, only left out.
    const named = found.filter(([name]) => !name.includes("\uFFFD"));
    const isOpen = isListed && named.length === found.length && path !== "/" && isShown(join(path, ANY_NAME));
    const takesWrites = writes.some((region) => covers(region, path)) && !reach.isRestricted("write", path);
    const folder: Folder = { path, isOpen, isListed, takesWrites, files: [], links: [], folders: [], hidden: [] };
    for (const [name, type] of named) {
      const child = path === "/" ? `/${name}` : `${path}/${name}`;
      if (isOwn(child) || (isSystem(child) && !isSystem(path) && !leadsOn(child))) continue;
      if (type.isDirectory()) {
        const mayShow = leadsOn(child) || regions.some((region) => covers(region, child)) || isShown(child);
        const inner = mayShow && !reach.isRestricted("read", child) ? visit(child) : undefined;
        if (inner && (hasContent(inner) || leadsOn(child) || isShown(child))) folder.folders.push(inner);
        else folder.hidden.push({ path: child, isFolder: true });
      } else if (type.isSymbolicLink()) {
        // A link leads only to what the sandbox holds anyway.
        if (isShown(child)) folder.links.push(child);
      } else if (type.isFile() && isShown(child)) folder.files.push(child);
      else folder.hidden.push({ path: child, isFolder: false });
    }
    all.push(folder);
    return folder;
  }

  const root = visit("/") as Folder;
  hideHardLinks(all, reach);
  return root;
}

const hasContent = ({ files, links, folders }: Folder) => files.length + links.length + folders.length > 0;

type Entry = [name: string, type: Dirent | Stats];

function list(path: string): Entry[] | undefined {
  try {
    return readdirSync(path, { withFileTypes: true }).map((entry) => [entry.name, entry]);
  } catch {
    // A folder that can't be searched is hidden.
    return undefined;
  }
}

function stepsFrom(path: string, regions: Region[]): Entry[] {
  const below = regions.filter(({ base }) => base !== path && isWithin(base, path));
  const names = new Set(below.map(({ base }) => base.slice(path.length).split("/").find(Boolean) as string));
  return [...names].flatMap((name): Entry[] => {
    const stats = lstatSync(join(path, name), { throwIfNoEntry: false });
    return stats?.isDirectory() ? [[name, stats]] : [];
  });
}

/** A restricted file stays hidden under its other names. */
function hideHardLinks(folders: Folder[], reach: Reach): void {
  const identityOf = (path: string) => {
    const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
    return stats && stats.nlink > 1n ? `${stats.dev}:${stats.ino}` : undefined;
  };
  const hidden = folders.flatMap((folder) => folder.hidden);
  const restricted = hidden.filter(({ path, isFolder }) => !isFolder && reach.isRestricted("read", path));
  const linked = new Set(restricted.flatMap(({ path }) => identityOf(path) ?? []));
  if (linked.size === 0) return;
  for (const folder of folders) {
    const aliases = new Set(folder.files.filter((path) => linked.has(identityOf(path) ?? "")));
    folder.files = folder.files.filter((path) => !aliases.has(path));
    for (const path of aliases) folder.hidden.push({ path, isFolder: false });
  }
}
