import { BOUNDS } from "@/lib/policy/bounds";
import type { Search } from "@/lib/policy/disk";
import { type Entry, strictest } from "@/lib/policy/entry";
import type { Inquiry } from "@/lib/policy/inquiry";
import type { Layer } from "@/lib/policy/layer";
import { Refusal } from "@/lib/policy/refusal";
import { CONTROL, type Place, parseFolder, ROOT, resolvePosix, textOf } from "./place";
import type { Site } from "./site";

export type Access = "read" | "write";

/** Judges a file that the call reads or writes: as written and, given a disk, where its links lead. */
export function judgePath(
  inquiry: Inquiry,
  access: Access,
  text: string,
  cwd: Place | undefined,
  search: boolean | Search = false,
) {
  const { site } = inquiry;
  const recursive = search !== false;
  const places = site.readings(text, cwd);
  const real = site.realPlace(text, cwd);
  if (real === undefined) {
    for (const place of places) lookUp(inquiry, access, place, recursive);
    return;
  }
  const named = new Map([...places, real].map((place) => site.underWorkspaceName(place)).map((at) => [textOf(at), at]));
  for (const place of named.values()) lookUp(inquiry, access, place, recursive);
  if (!named.has(textOf(real))) restrict(inquiry, access, real);
  if (recursive && access === "read" && !inquiry.isSettled)
    judgeSearch(inquiry, textOf(real), search === true ? {} : search);
}

/** Judges text that may or may not be a path: it needs no grant, but a stricter pattern still catches it. */
export function judgeMention(
  inquiry: Inquiry,
  access: Access,
  text: string,
  cwd: Place | undefined,
  recursive = false,
) {
  if (text === "" || text.length > BOUNDS.pathCharacters || CONTROL.test(text)) return;
  const { site } = inquiry;
  let places: Place[];
  let real: Place | undefined;
  try {
    places = site.readings(text, cwd ?? ROOT);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!/^https?:/i.test(text)) restrict(inquiry, access, resolvePosix(text.replaceAll("\\", "/"), ROOT));
    return;
  }
  try {
    real = site.realPlace(text, cwd ?? ROOT);
  } catch {
    // A word that the disk can't resolve, such as a long message, opens no file either.
  }
  if (real) places.push(real, site.underWorkspaceName(real));
  for (const place of places) restrict(inquiry, access, place, recursive);
}

function lookUp(inquiry: Inquiry, access: Access, place: Place, recursive: boolean): void {
  const { site } = inquiry;
  for (const layer of inquiry.layers) {
    const entry =
      access === "read"
        ? layer.read?.lookUp(place, site)
        : strictest(readDenial(layer, place, site, recursive), layer.write?.lookUp(place, site, recursive));
    if (inquiry.wants(entry)) inquiry.addEntry(access, textOf(place), entry, layer, recursive);
  }
}

function restrict(inquiry: Inquiry, access: Access, place: Place, recursive = false): void {
  const { site } = inquiry;
  for (const layer of inquiry.layers) {
    const entry =
      access === "read"
        ? layer.read?.restrictionOn(place, site)
        : strictest(readDenial(layer, place, site, recursive), layer.write?.restrictionOn(place, site, recursive));
    if (inquiry.wants(entry)) inquiry.addEntry(access, textOf(place), entry, layer);
  }
}

/** What may not be read may not be written. */
function readDenial(layer: Layer, place: Place, site: Site, contents: boolean): Entry | undefined {
  const entry = layer.read?.restrictionOn(place, site, contents);
  return entry?.tier === "deny" ? entry : undefined;
}

function judgeSearch(inquiry: Inquiry, folder: string, search: Search): void {
  const { site, layers } = inquiry;
  const isGuarded = (path: string) => {
    if (CONTROL.test(path)) return true;
    const real = parseFolder(path);
    const named = site.underWorkspaceName(real);
    return layers.some(({ read }) => (read?.lookUp(named, site)?.rank ?? 0) > 0 || read?.restrictionOn(real, site));
  };
  if (inquiry.disk?.searchReaches?.(folder, isGuarded, search)) {
    inquiry.addUntold(
      folder,
      "searching it would reach files that may not be read freely, so search a narrower folder",
    );
  }
}
