import { BOUNDS } from "@/lib/policy/bounds";
import { count, quote, Refusal } from "@/lib/policy/refusal";

/** An absolute path with every other spelling of it removed. On Windows the first segment is "c:/" or "//". */
export interface Place {
  readonly segments: readonly string[];
  /** The segments with letter case and Unicode form removed; the same array when there was none to remove. */
  readonly folded: readonly string[];
  readonly windows: boolean;
}

const NO_SEGMENTS: string[] = [];
export const ROOT: Place = { segments: NO_SEGMENTS, folded: NO_SEGMENTS, windows: false };
const SLASH = 47;

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it looks for
export const CONTROL = /[\u0000-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/;
export const WINDOWS_ABSOLUTE = /^(?:[a-z]:[\\/]|\\\\)/i;
const ASCII = /^[ -~]*$/;
const SHORT_NAME = /^[^.]{1,6}~\d{1,6}(?:\.[^.]{1,3})?$/;

export function fold(segment: string): string {
  if (ASCII.test(segment)) return segment.toLowerCase();
  // macOS skips invisible characters when it compares names; the round trip through upper case joins ſ with s.
  const visible = segment.replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  return visible.normalize("NFKC").toLowerCase().toUpperCase().toLowerCase().replaceAll("ς", "σ").normalize("NFKC");
}

export function textOf(place: Place): string {
  if (!place.windows) return `/${place.segments.join("/")}`;
  return place.segments[0] + place.segments.slice(1).join("/");
}

export function checkPathText(text: string): void {
  if (text === "") throw new Refusal("The path is empty.");
  if (text.length > BOUNDS.pathCharacters) {
    throw new Refusal(`The path is longer than ${count(BOUNDS.pathCharacters)} characters.`);
  }
  if (CONTROL.test(text)) throw new Refusal(`The path ${quote(text)} holds a control character.`);
}

/** Takes text in Unicode form C. */
export function resolvePosix(text: string, base: Place): Place {
  const from = text.charCodeAt(0) === SLASH ? ROOT : base;
  const segments = from.segments.slice();
  let folded = from.folded === from.segments ? segments : from.folded.slice();
  let start = 0;
  let isLowerAscii = true;
  for (let index = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : SLASH;
    if (code > 126 || (code >= 65 && code <= 90)) isLowerAscii = false;
    if (code !== SLASH) continue;
    const segment = text.slice(start, index);
    if (segment === "..") {
      segments.pop();
      if (folded !== segments) folded.pop();
    } else if (segment !== "" && segment !== ".") {
      if (!isLowerAscii && folded === segments) folded = segments.slice();
      segments.push(segment);
      if (folded !== segments) folded.push(isLowerAscii ? segment : fold(segment));
    }
    start = index + 1;
    isLowerAscii = true;
  }
  return { segments, folded, windows: false };
}

export function resolveWindows(text: string, base: Place | undefined): Place {
  const path = text
    .normalize("NFC")
    .replaceAll("\\", "/")
    .replace(/^\/[/?][?.]\/unc\//i, "//")
    .replace(/^\/[/?][?.]\/(?=[a-z]:\/)/i, "");
  const [segments, rest] = windowsStart(path, base);
  const floor = segments[0] === "//" ? 3 : 1;
  for (const written of rest.split("/")) {
    if (written === "..") {
      if (segments.length > floor) segments.pop();
    } else if (written !== "" && written !== ".") {
      const segment = windowsName(written);
      if (segment === "") throw new Refusal(`The path ${quote(text)} has a part that Windows reads in several ways.`);
      segments.push(segment);
    }
  }
  return { segments, folded: segments.map(fold), windows: true };
}

function windowsStart(path: string, base: Place | undefined): [string[], string] {
  if (/^[a-z]:\//i.test(path)) return [[path.slice(0, 3).toLowerCase()], path.slice(3)];
  if (base === undefined ? !path.startsWith("//") : /^[a-z]:/i.test(path)) {
    throw new Refusal(`The path ${quote(path)} depends on a drive's current folder. Give it in full.`);
  }
  if (/^\/[/?][?.]\//.test(path)) throw new Refusal(`The path ${quote(path)} names a device.`);
  if (base === undefined || path.startsWith("//")) return [["//"], path];
  const rootLength = base.segments[0] === "//" ? 3 : 1;
  return [base.segments.slice(0, path.startsWith("/") ? rootLength : undefined), path];
}

/** Windows drops a stream's name, and last dots and spaces. */
function windowsName(written: string): string {
  let end = written.includes(":") ? written.indexOf(":") : written.length;
  while (end > 0 && (written[end - 1] === "." || written[end - 1] === " ")) end--;
  return written.slice(0, end);
}

/** A short name such as SECRET~1 can stand for any file, unless the host program wrote it in `trusted`. */
export function hasShortName(place: Place, trusted: Place | undefined): boolean {
  return place.folded.some((segment, index) => segment !== trusted?.folded[index] && SHORT_NAME.test(segment));
}

export function parseFolder(text: string): Place {
  checkPathText(text);
  if (WINDOWS_ABSOLUTE.test(text)) return resolveWindows(text, undefined);
  if (text.startsWith("/")) return resolvePosix(text.normalize("NFC"), ROOT);
  throw new Refusal(`The folder ${quote(text)} must be an absolute path, such as /srv/app or C:/app.`);
}

export function startsWith(segments: readonly string[], prefix: readonly string[]): boolean {
  if (prefix.length > segments.length) return false;
  for (let index = 0; index < prefix.length; index++) if (segments[index] !== prefix[index]) return false;
  return true;
}
