import { join } from "node:path";
import type { Access } from "@/lib/policy/paths/judge";
import { parsePathPattern } from "@/lib/policy/paths/pattern";
import { ROOT, textOf } from "@/lib/policy/paths/place";
import { localDisk } from "@/lib/runtime/disk";
import type { Reach } from "@/lib/runtime/guards/reach";

/** Where a pattern can match: from its last literal folder, so many levels down. */
export interface Region {
  base: string;
  depth: number;
  /** A path that the pattern matches. */
  sample: string;
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);
}

const levelOf = (path: string) => (path === "/" ? 0 : path.split("/").length - 1);

/** Whether what the folder holds may match. */
export function covers({ base, depth }: Region, folder: string): boolean {
  return isWithin(folder, base) && levelOf(folder) - levelOf(base) < depth;
}

export function regionsOf(reach: Reach, access: Access): Region[] {
  const anchors = { root: ROOT, workspace: reach.site.workspace, home: reach.site.home };
  const patterns = reach.policy.document[access]?.low ?? [];
  return patterns.flatMap(parsePathPattern).flatMap(({ anchor, segments }) => {
    const start = anchors[anchor];
    if (!start) return [];
    const wild = segments.findIndex((segment) => segment.includes("*"));
    const rest = segments.slice(wild);
    const base = localDisk.realPath(join(textOf(start), ...segments.slice(0, wild)));
    const depth = rest.includes("**") ? Number.POSITIVE_INFINITY : rest.length;
    return [{ base, depth, sample: join(base, ...rest.map((segment) => segment.replace(/\*+/g, "x"))) }];
  });
}

/** For a folder that is not granted itself: whether a granted file may be inside it. */
export function leadsToGrant(reach: Reach): (folder: string) => boolean {
  const regions = regionsOf(reach, "read");
  return (folder) =>
    !reach.isRestricted("read", folder) &&
    regions.some((region) => covers(region, folder) || isWithin(region.base, folder));
}
