import { isAlias, isCollection, isMap, isNode, isScalar, type Node, parseDocument, visit, type YAMLMap } from "yaml";
import { isObject, type JsonObject, own } from "@/lib/policy/json";
import { Source } from "@/lib/policy/reading/source";
import { writeInline, writeItem, writePair, writePolicy } from "./write";

/** A key with its value, or an item with its dash, and where it stands in the text. */
interface Entry {
  readonly start: number;
  readonly end: number;
  readonly node: unknown;
  readonly key?: string;
}

type Splice = readonly [from: number, to: number, text: string];

export function sameValue(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null || a === b) return a === b;
  if (Array.isArray(a) !== Array.isArray(b) || Object.keys(a).length !== Object.keys(b).length) return false;
  return Object.entries(a).every(([key, member]) => Object.hasOwn(b, key) && sameValue(member, Reflect.get(b, key)));
}

/** The text of `after`, changing only those parts of `source` (whose value is `before`) that differ. */
export function rewrite(source: string, before: unknown, after: JsonObject): string {
  if (sameValue(before, after)) return source;
  const text = source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const root = parseDocument(text, { uniqueKeys: false }).contents;
  if (isMap(root) && root.flow) return `${JSON.stringify(after, null, 2)}\n`;
  // An edit beneath an anchor would reach its aliases too, so the second try writes those out.
  for (const expandAliases of [false, true]) {
    const splices = new Splicer(text, expandAliases).within(root, before, after);
    const result = splices && spliced(text, splices);
    if (result !== undefined && sameValue(new Source(result).value, after)) return result;
  }
  return writePolicy(after);
}

function spliced(text: string, splices: Splice[]): string {
  let result = "";
  let position = 0;
  for (const [from, to, inserted] of splices.sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    result += text.slice(position, from) + inserted;
    position = Math.max(position, to);
  }
  return result + text.slice(position);
}

class Splicer {
  constructor(
    private readonly text: string,
    private readonly expandAliases: boolean,
  ) {}

  /** Changes inside a collection; undefined when it has to be written anew. */
  within(node: unknown, before: unknown, after: unknown): Splice[] | undefined {
    if (!isCollection(node) || node.items.length === 0) return undefined;
    const isFlow = Boolean(node.flow);
    if (isMap(node)) {
      return isObject(before) && isObject(after) ? this.withinMap(node, before, after) : undefined;
    }
    if (!Array.isArray(before) || !Array.isArray(after) || after.length === 0) return undefined;
    const entries = node.items.map((item): Entry => {
      const start = (item as Node).range?.[0] ?? 0;
      return { start: isFlow ? start : this.text.lastIndexOf("- ", start), end: this.endOf(item), node: item };
    });
    // Matching both ends keeps each comment with its item when one is taken out of the middle.
    const shared = Math.min(before.length, after.length);
    let head = 0;
    while (head < shared && sameValue(before[head], after[head])) head++;
    let tail = 0;
    while (head + tail < shared && sameValue(before.at(-1 - tail), after.at(-1 - tail))) tail++;
    const cut = shared - tail;
    const removed = entries.slice(cut, before.length - tail);
    const kept = entries.filter((entry) => !removed.includes(entry));
    const previous = kept[cut - 1];
    const added = after.slice(cut, after.length - tail);
    if (added.length > 0 && !previous) return undefined;
    const values = after.filter((_, index) => index < cut || index >= cut + added.length);
    return [
      ...kept.flatMap((entry, index) => this.change(entry, before[entries.indexOf(entry)], values[index], isFlow)),
      ...removed.map((entry) => this.removal(entry, entries, kept, isFlow)),
      ...(previous ? added.map((value) => this.insertion(previous, undefined, value, isFlow)) : []),
    ];
  }

  private withinMap(node: YAMLMap, before: JsonObject, after: JsonObject): Splice[] | undefined {
    const isFlow = Boolean(node.flow);
    const entries = node.items.map(({ key, value }) => ({
      start: (key as Node).range?.[0] ?? 0,
      end: Math.max(this.endOf(key), this.endOf(value)),
      node: value,
      key: isScalar(key) ? String(key.value) : "<<",
    }));
    const written = new Set(entries.map(({ key }) => key));
    const kept = entries.filter(({ key }) => Object.hasOwn(after, key) || (key === "<<" && !this.expandAliases));
    const removed = entries.filter((entry) => !kept.includes(entry));
    const last = kept.at(-1);
    if (!last || (!isFlow && removed.some((entry) => this.sharesLine(entry)))) return undefined;
    const isMerged = (key: string) => !this.expandAliases && sameValue(own(before, key), after[key]);
    return [
      ...kept.flatMap((entry) => this.change(entry, own(before, entry.key), own(after, entry.key), isFlow)),
      ...removed.map((entry) => this.removal(entry, entries, kept, isFlow)),
      ...Object.keys(after)
        .filter((key) => !written.has(key) && !isMerged(key))
        .map((key) => this.insertion(last, key, after[key], isFlow)),
    ];
  }

  private change(entry: Entry, before: unknown, after: unknown, isFlow: boolean): Splice[] {
    if (sameValue(before, after) && !(this.expandAliases && holdsAlias(entry.node))) return [];
    const inside = this.within(entry.node, before, after);
    if (inside) return inside;
    const written = this.write(entry, entry.key, after, isFlow);
    if (!written.includes("\n")) return [[entry.start, entry.end, written]];
    const lineEnd = this.lineEnd(entry.end);
    const comment = this.text.slice(entry.end, lineEnd) || this.blockHeaderComment(entry.node);
    return [[entry.start, lineEnd, written.replace("\n", () => `${comment}\n`)]];
  }

  private removal(entry: Entry, entries: Entry[], kept: Entry[], isFlow: boolean): Splice {
    if (!isFlow) return [this.lineStart(entry.start), this.lineEnd(entry.end) + 1, ""];
    const index = entries.indexOf(entry);
    return kept.some(({ start }) => start > entry.start)
      ? [entry.start, entries[index + 1]?.start ?? entry.end, ""]
      : [entries[index - 1]?.end ?? entry.start, entry.end, ""];
  }

  private insertion(previous: Entry, key: string | undefined, value: unknown, isFlow: boolean): Splice {
    const written = this.write(previous, key, value, isFlow);
    if (isFlow) return [previous.end, previous.end, `, ${written}`];
    const at = this.lineEnd(previous.end);
    return [at, at, `\n${" ".repeat(this.columnOf(previous))}${written}`];
  }

  private write(place: Entry, key: string | undefined, value: unknown, isFlow: boolean): string {
    if (isFlow) return key === undefined ? writeInline(value) : `${writeInline(key)}: ${writeInline(value)}`;
    return key === undefined ? writeItem(value, this.columnOf(place)) : writePair(key, value, this.columnOf(place));
  }

  /** The end of a node's own text, short of the comments and line breaks that follow it. */
  private endOf(node: unknown): number {
    if (!isNode(node)) return 0;
    if (isMap(node) && !node.flow)
      return Math.max(this.endOf(node.items.at(-1)?.key), this.endOf(node.items.at(-1)?.value));
    if (isCollection(node) && !node.flow) return this.endOf(node.items.at(-1));
    const end = node.range?.[1] ?? 0;
    return this.text[end - 1] === "\n" ? end - 1 : end;
  }

  private blockHeaderComment(node: unknown): string {
    if (!isScalar(node) || !node.type?.startsWith("BLOCK")) return "";
    const start = node.range?.[0] ?? 0;
    return this.text.slice(start, this.lineEnd(start)).replace(/^\S+/, "");
  }

  private sharesLine({ start }: Entry): boolean {
    return this.text.slice(this.lineStart(start), start).trim() !== "";
  }

  private columnOf({ start }: Entry): number {
    return start - this.lineStart(start);
  }

  private lineStart(offset: number): number {
    return offset === 0 ? 0 : this.text.lastIndexOf("\n", offset - 1) + 1;
  }

  private lineEnd(offset: number): number {
    const end = this.text.indexOf("\n", offset);
    return end < 0 ? this.text.length : end;
  }
}

function holdsAlias(node: unknown): boolean {
  let found = isAlias(node);
  if (isCollection(node)) {
    visit(node, {
      Alias() {
        found = true;
        return visit.BREAK;
      },
    });
  }
  return found;
}
