import { type Entry, type Listing, strictest } from "@/lib/policy/entry";
import { GlobTree } from "./glob-tree";
import { type Anchor, parsePathPattern } from "./pattern";
import { fold, type Place, startsWith } from "./place";
import type { Site } from "./site";

class AnchoredTrees {
  private root: GlobTree | undefined = undefined;
  private workspace: GlobTree | undefined = undefined;
  private home: GlobTree | undefined = undefined;
  /** A name in any folder, the commonest restriction, needs only a path's last segment. */
  private names: GlobTree | undefined = undefined;

  constructor(
    private readonly folds: boolean,
    /** When the call doesn't say where a pattern starts, a restriction holds everywhere and a grant nowhere. */
    private readonly restricts: boolean,
  ) {}

  add(anchor: Anchor, segments: readonly string[], entry: Entry): void {
    const isName = anchor === "root" && segments.length === 2 && segments[0] === "**" && segments[1] !== "**";
    const tree = isName ? "names" : anchor;
    this[tree] ??= new GlobTree();
    this[tree].add((this.folds ? segments.map(fold) : segments).slice(isName ? 1 : 0), entry);
  }

  match(place: Place, site: Site, contents: boolean): Entry | undefined {
    const segments = this.folds ? place.folded : place.segments;
    let found = this.root?.match(segments, 0, false, contents);
    if (this.names && segments.length > 0)
      found = strictest(found, this.names.match(segments, segments.length - 1, false, false));
    if (this.workspace) found = strictest(found, this.matchFrom(site.workspace, this.workspace, segments, contents));
    if (this.home) found = strictest(found, this.matchFrom(site.home, this.home, segments, contents));
    return found;
  }

  private matchFrom(anchor: Place | undefined, tree: GlobTree, segments: readonly string[], contents: boolean) {
    if (anchor === undefined) return this.restricts ? tree.match(segments, 0, true, contents) : undefined;
    const prefix = this.folds ? anchor.folded : anchor.segments;
    if (startsWith(segments, prefix)) return tree.match(segments, prefix.length, false, contents);
    return contents && startsWith(prefix, segments) ? tree.match([], 0, false, true) : undefined;
  }
}

/**
 * A pattern grants only as it is spelt. One stricter than low also restricts, in any letter case or Unicode form,
 * because many disks don't tell those apart.
 */
export class PathTable {
  private readonly restrictions = new AnchoredTrees(true, true);
  private readonly grants: AnchoredTrees;
  private windowsGrants: AnchoredTrees | undefined;

  constructor(private readonly listing: Listing) {
    this.grants = this.grantTrees(false);
    for (const entry of listing.entries) {
      if (entry.tier === "low") continue;
      const reachesOutside = entry.tier === "deny" || listing.fallback === undefined;
      for (const { anchor, segments } of parsePathPattern(entry.pattern)) {
        // A bare `**` is the workspace; only `**/name` holds everywhere.
        const everywhere = reachesOutside && anchor === "workspace" && segments[0] === "**" && segments.length > 1;
        this.restrictions.add(everywhere ? "root" : anchor, segments, entry);
      }
    }
  }

  lookUp(place: Place, site: Site, contents = false): Entry | undefined {
    const restriction = this.restrictionOn(place, site, contents);
    if (restriction?.tier === "deny") return restriction;
    return strictest(this.grantOf(place, site) ?? this.listing.fallback, restriction);
  }

  /** With `contents`, also for what a pattern names inside the folder. */
  restrictionOn(place: Place, site: Site, contents = false): Entry | undefined {
    return this.restrictions.match(place, site, contents);
  }

  grantOf(place: Place, site: Site): Entry | undefined {
    if (!place.windows) return this.grants.match(place, site, false);
    this.windowsGrants ??= this.grantTrees(true);
    return this.windowsGrants.match(place, site, false);
  }

  private grantTrees(folds: boolean): AnchoredTrees {
    const trees = new AnchoredTrees(folds, false);
    for (const entry of this.listing.entries) {
      if (entry.tier === "deny") continue;
      for (const { anchor, segments } of parsePathPattern(entry.pattern)) trees.add(anchor, segments, entry);
    }
    return trees;
  }
}
