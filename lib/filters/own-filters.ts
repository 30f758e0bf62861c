import { RE2JS } from "re2js";
import { fold } from "./fold";
import { remembering } from "./remembering";
import type { Find, Search } from "./scan";

const plainly = (text: string) => fold(text)?.text ?? text;

function wordPattern(keyword: string) {
  const word = plainly(keyword).trim();
  const escaped = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s{1,8}");
  // Chinese has no spaces between words, so only a Latin edge needs a boundary.
  const start = /^[a-z\d]/i.test(word) ? "(?:(?<![a-z\\d])|(?<=\\\\[nrt]))" : "";
  return start + escaped + (/[a-z\d]$/i.test(word) ? "(?![a-z\\d])" : "");
}

export function keywordSearch(filter: string, keywords: readonly string[]): Search {
  const longestFirst = keywords.toSorted((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map(wordPattern).join("|"), "gi");
  return (text, finds) => {
    for (const { 0: found, index } of text.matchAll(pattern)) {
      if (found) finds.push({ filter, start: index, end: index + found.length });
    }
  };
}

export function patternSearch(filter: string, source: string): Search {
  const pattern = RE2JS.compile(source);
  return (text, finds) => {
    if (!pattern.test(text)) return;
    const matcher = pattern.matcher(text);
    while (matcher.find()) {
      if (matcher.end() > matcher.start()) finds.push({ filter, start: matcher.start(), end: matcher.end() });
    }
  };
}

export function wholeMatcher(source: string) {
  const pattern = RE2JS.compile(source);
  return (text: string) => pattern.matches(plainly(text));
}

/** Shorter values, such as "true" or a port, would be found all over ordinary text. */
const SHORTEST_CREDENTIAL = 6;

const spellingsOf = remembering((credential) => {
  const base64 = btoa(Array.from(new TextEncoder().encode(credential), (byte) => String.fromCharCode(byte)).join(""));
  const escaped = JSON.stringify(credential).slice(1, -1);
  const encoded = encodeURIComponent(credential.toWellFormed());
  return [...new Set([credential, escaped, escaped.replaceAll("/", "\\/"), encoded, base64.replace(/=+$/, "")])];
});

/** Finds the credentials that a tool was given, also as JSON, a URL or base64 would spell them. */
export function credentialFinder(credentials: readonly string[]) {
  const spellings = credentials
    .map((credential) => credential.trim())
    .filter((credential) => credential.length >= SHORTEST_CREDENTIAL)
    .flatMap(spellingsOf);
  return (text: string) => {
    const finds: Find[] = [];
    for (const spelling of spellings) {
      for (let start = text.indexOf(spelling); start >= 0; start = text.indexOf(spelling, start + spelling.length)) {
        finds.push({ filter: "credential", start, end: start + spelling.length });
      }
    }
    return finds;
  };
}
