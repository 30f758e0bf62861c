export type Range = readonly [start: number, end: number];

/**
 * A cheap search for candidates and a careful look at each. Scans stay linear because an anchor is of bounded length,
 * and `locate` reads a bounded stretch unless it accepts, in which case the scan resumes after what it accepted.
 */
export interface Detector {
  filter: string;
  /** Global, with no `u` flag or back reference: the anchors are also joined into one test for short strings. */
  anchor: RegExp;
  /** `label` is the key that the text stands under, if any. */
  locate(text: string, match: RegExpExecArray, label: string): Range | undefined;
}

export const rangeOf = (match: RegExpExecArray): Range => [match.index, match.index + match[0].length];

export function matchAt(sticky: RegExp, text: string, index: number) {
  sticky.lastIndex = index;
  return sticky.exec(text);
}

/** Where a run of `sticky` that starts at `index` ends. */
export function runEnd(sticky: RegExp, text: string, index: number) {
  sticky.lastIndex = index;
  return sticky.test(text) ? sticky.lastIndex : index;
}

export function holdsAt(sticky: RegExp, text: string, index: number) {
  sticky.lastIndex = index;
  return sticky.test(text);
}

// An escaped line break, a percent escape or a terminal colour ends in a letter or digit, yet separates words.
const WORD_START = /(?<![A-Za-z0-9])|(?<=\\[nrt]|%[0-3][0-9A-F]|\[[\d;]{0,12}m)/y;
export const startsWord = (text: string, index: number) => holdsAt(WORD_START, text, index);

/** What a reader sees just before `index`. At the start of a value, that is its key. */
export function leadIn(text: string, index: number, label: string) {
  return index < 4 ? `${label.slice(-32)}: ${text.slice(0, index)}` : text.slice(Math.max(0, index - 32), index);
}

const WORDS_A_SEARCH = 8;

/**
 * Detectors that call `locate` wherever one of `starts` stands. One search for them all would go letter by letter: V8
 * skips ahead only among a few alternatives, and finds a lone sign faster still, from which it can look back.
 */
export function atStarts(
  filter: string,
  starts: readonly string[],
  locate: (text: string, index: number) => Range | undefined,
  flags = "g",
): Detector[] {
  const all = starts.flatMap((start) => start.split(/\|(?![^(]*\))/));
  const signed = all.filter((start) => /[_.:=(-]$/.test(start));
  const words = all.filter((start) => !signed.includes(start)).sort((a, b) => b.length - a.length);
  const signs = [...new Set(signed.map((start) => `\\${start.at(-1)}`))].join("");
  const anchors = signed.length > 0 ? [`[${signs}](?<=(${signed.join("|")}))`] : [];
  while (words.length > 0) anchors.push(words.splice(0, WORDS_A_SEARCH).join("|"));
  return anchors.map((anchor) => ({
    filter,
    anchor: new RegExp(anchor, flags),
    locate: (text, { index, 1: before }) => locate(text, before ? index + 1 - before.length : index),
  }));
}
