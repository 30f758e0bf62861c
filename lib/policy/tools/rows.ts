import { BOUNDS } from "@/lib/policy/bounds";
import { isObject, type JsonObject, own } from "@/lib/policy/json";
import { quote, Refusal } from "@/lib/policy/refusal";

/** One value for each argument path, or undefined where it is absent. */
export type Row = unknown[];

interface PathNode {
  readonly key: string;
  slot: number | undefined;
  readonly children: PathNode[];
}

/**
 * Reads argument paths out of a call. A list gives a row for each item, with the fields of one item kept together;
 * separate lists give every combination.
 */
export class RowReader {
  private readonly root: PathNode = { key: "", slot: undefined, children: [] };

  /** Takes each path once. */
  constructor(private readonly paths: readonly string[]) {
    for (const [slot, path] of paths.entries()) path.split(".").reduce(childOf, this.root).slot = slot;
  }

  /** Where the path's value will be in each row. */
  slotOf(path: string): number {
    return this.paths.indexOf(path);
  }

  rowsOf(args: JsonObject): Row[] {
    const rows = fill(this.root, args, [new Array(this.paths.length)]);
    if (rows.length > 1) checkWork(rows);
    return rows;
  }
}

function childOf(node: PathNode, key: string): PathNode {
  const known = node.children.find((child) => child.key === key);
  if (known) return known;
  const child = { key, slot: undefined, children: [] };
  node.children.push(child);
  return child;
}

function fill(node: PathNode, value: unknown, rows: Row[]): Row[] {
  if (value === undefined) return rows;
  if (Array.isArray(value)) return value.length === 0 ? rows : fillEach(node, value, rows);
  if (node.slot !== undefined) for (const row of rows) row[node.slot] = value;
  if (node.children.length === 0) return rows;
  if (!isObject(value)) throw new Refusal(`The argument ${quote(node.key)} must be an object to be judged.`);
  let filled = rows;
  for (const child of node.children) filled = fill(child, own(value, child.key), filled);
  return filled;
}

function fillEach(node: PathNode, items: unknown[], rows: Row[]): Row[] {
  const all: Row[] = [];
  for (const item of items) {
    const copies = rows.map((row) => row.slice());
    for (const row of fill(node, item, copies)) all.push(row);
    if (all.length > BOUNDS.argumentValues) throw tooMany();
  }
  return all;
}

/** A long text beside a long list is judged once for each item, so the rows' size is bounded as the arguments' is. */
function checkWork(rows: Row[]): void {
  let characters = 0;
  for (const row of rows) for (const value of row) if (typeof value === "string") characters += value.length;
  if (characters > 2 * BOUNDS.argumentCharacters) throw tooMany();
}

function tooMany(): Refusal {
  return new Refusal("The call's lists make too many combinations to judge. Split it into smaller calls.");
}
