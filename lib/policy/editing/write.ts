import { stringify } from "yaml";
import { isObject } from "@/lib/policy/json";

const LINE_WIDTH = 100;
const PLAIN = /^(?!(?:true|false|null)$)[\p{L}_][\p{L}\p{N}_./-]*(?: [\p{L}\p{N}_./-]+)*$/iu;

/** A value as YAML, laid out as a person would: short things on one line, the rest in blocks. */
export function writePolicy(value: object): string {
  return `${Object.entries(value)
    .flatMap(([key, member]) => (member === undefined ? [] : writePair(key, member, 0)))
    .join("\n")}\n`;
}

export function writeInline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(writeInline).join(", ")}]`;
  if (!isObject(value)) return typeof value === "string" && PLAIN.test(value) ? value : JSON.stringify(value ?? null);
  const pairs = pairsOf(value).map(([key, member]) => `${writeInline(key)}: ${writeInline(member)}`);
  return pairs.length > 0 ? `{ ${pairs.join(", ")} }` : "{}";
}

/** `key: value` for a key that stands at `column`. The first line carries no indentation. */
export function writePair(key: string, value: unknown, column: number): string {
  const head = `${writeInline(key)}:`;
  if (typeof value === "string" && value.includes("\n")) return `${head} ${writeText(value, column)}`;
  // Sections, and each tool in them, stay blocks, so that later edits and comments get lines of their own.
  const isSection = column <= 2 && (isObject(value) || (Array.isArray(value) && value.some(isObject)));
  const block = writeBlock(value, column + 2, isSection ? 0 : LINE_WIDTH - column - head.length);
  return block === undefined ? `${head} ${writeInline(value)}` : `${head}\n${" ".repeat(column + 2)}${block}`;
}

/** `- value` for a dash that stands at `column`. */
export function writeItem(value: unknown, column: number): string {
  return `- ${writeBlock(value, column + 2, LINE_WIDTH - column) ?? writeInline(value)}`;
}

/** Undefined where the value is better off on one line of `room` characters. */
function writeBlock(value: unknown, column: number, room: number): string | undefined {
  if (typeof value !== "object" || value === null || Object.keys(value).length === 0) return undefined;
  const isListOfMappings = Array.isArray(value) && value.some(isObject);
  if (!isListOfMappings && writeInline(value).length <= room) return undefined;
  const lines = Array.isArray(value)
    ? value.map((item) => writeItem(item, column))
    : pairsOf(value).map(([key, member]) => writePair(key, member, column));
  return lines.join(`\n${" ".repeat(column)}`);
}

function writeText(text: string, column: number): string {
  // A block that keeps its trailing blank lines would swallow those that follow it.
  if (/^\s/.test(text) || /\n\s/.test(text.slice(text.trimEnd().length))) return JSON.stringify(text);
  const written = stringify({ text }, { lineWidth: 0, blockQuote: "literal" }).slice("text: ".length, -1);
  return written.startsWith("|") ? written.replace(/\n(?=.)/g, `\n${" ".repeat(column)}`) : JSON.stringify(text);
}

function pairsOf(value: object) {
  return Object.entries(value).filter(([, member]) => member !== undefined);
}
