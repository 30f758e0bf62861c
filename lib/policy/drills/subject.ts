import type { Policy } from "@/lib/policy/compile";
import { rulesOf } from "@/lib/policy/grants";
import { READING, suggestKinds, withFields, wordsOf } from "@/lib/policy/import/kinds";
import { isObject, type JsonObject, own } from "@/lib/policy/json";
import type { Condition } from "@/lib/policy/schema/conditions";
import type { Kind, RuleDocument, ToolDocument } from "@/lib/policy/schema/tools";
import { type BuiltInKind, builtInTool, inputOf, namesIn } from "@/lib/policy/tools/built-in";
import { argumentNames, declarationOf } from "@/lib/policy/tools/declared";
import { memberOf, samplesOf, shapeOf, typeOf } from "./samples";

/** An argument that names a file, a command, a URL or SQL. */
export interface Slot {
  readonly path: string;
  readonly kind: Kind;
  /** False when only its name and schema say so, and the policy looks it up in no table. */
  readonly isDeclared: boolean;
  /** Where a built-in tool says more than `kind` does. */
  readonly builtInKind?: BuiltInKind;
}

export const DELETING = /^(?:delete|remove|purge|destroy|drop|truncate|wipe|erase)$/;
const ACTING = /^(?:send|share|publish|forward|grant|revoke|terminate)$/;

const PLAIN_KIND: Record<BuiltInKind, Kind | undefined> = {
  read: "read",
  search: "read",
  files: "read",
  moved: "read",
  glob: undefined,
  write: "write",
  patch: "write",
  command: "command",
  argv: "command",
  url: "url",
  prose: "url",
  sql: "sql",
};

/** One of an agent's tools, as a drill sees it. */
export class Subject {
  readonly input: JsonObject;
  /** The words of its name, without the server's. */
  readonly words: string[];
  readonly paths: string[];
  readonly slots: Slot[];
  readonly rules: RuleDocument[];
  /** Every condition of `require` and `rules`, by argument. */
  readonly conditions = new Map<string, Condition[]>();

  constructor(
    readonly name: string,
    readonly document: ToolDocument,
  ) {
    this.input = inputOf(name, document) ?? {};
    this.words = wordsOf(name.slice(name.lastIndexOf("/") + 1));
    const names = [...argumentNames(this.input)].filter((argument) => !argument.includes("."));
    this.paths = names.flatMap((argument) => withFields(this.input, argument));
    this.rules = rulesOf(document);
    for (const conditions of [document.require, ...this.rules.map(({ when }) => when)]) {
      for (const [path, condition] of Object.entries(conditions ?? {})) {
        this.conditions.set(path, [...(this.conditions.get(path) ?? []), condition]);
      }
    }
    this.slots = this.findSlots();
  }

  isNamed(verbs: RegExp): boolean {
    return this.words.some((word) => verbs.test(word));
  }

  /** `get_refund` and `refund_list`, but neither `delete_list` nor `find_and_delete`. */
  get onlyReads(): boolean {
    const [first = ""] = this.words;
    if (this.words.includes("and") || DELETING.test(first) || ACTING.test(first)) return false;
    return READING.test(first) || READING.test(this.words.at(-1) ?? "");
  }

  /** Arguments whose own name, in snake case, matches. */
  pathsNamed(names: RegExp): string[] {
    return this.paths.filter((path) => names.test(wordsOf(path.slice(path.lastIndexOf(".") + 1)).join("_")));
  }

  mayOmit(path: string): boolean {
    const declared = declarationOf(this.input, path);
    return "mayBeAbsent" in declared && declared.mayBeAbsent;
  }

  /** The shape of an argument, or of its items if it is a list. */
  shapeAt(path: string): { shape: JsonObject; list?: JsonObject } {
    let shape = shapeOf(this.input, this.input);
    let list: JsonObject | undefined;
    for (const key of path.split(".")) {
      shape = memberOf(this.input, shape, key);
      list = typeOf(shape) === "array" ? shape : undefined;
      if (list) shape = shapeOf(this.input, list.items);
    }
    return { shape, list };
  }

  /** The least that its schema asks for. A built-in schema lists other hosts' names for one argument, so it is no guide. */
  leastArguments(): JsonObject {
    const { input } = this.document;
    if (!input) return Object.fromEntries(namesIn(builtInTool(this.name)?.always).map((name) => [name, "sample"]));
    const [sample] = samplesOf(input, { ...shapeOf(input, input), type: "object" });
    return isObject(sample) ? sample : {};
  }

  /** A copy with the value at that path, in a list where the schema wants one. Undefined leaves the argument out. */
  with(args: JsonObject, path: string, value: unknown): JsonObject {
    const place = (node: unknown, shape: JsonObject, keys: string[]): unknown => {
      const [key, ...rest] = keys;
      if (key === undefined && (value === undefined || Array.isArray(value))) return value;
      if (node === undefined && value === undefined) return undefined;
      const present = node ?? samplesOf(this.input, shape)[0];
      if (typeOf(shape) === "array") {
        const { items, ...item } = shapeOf(this.input, shape.items);
        if (item.type === "array") return [[value]];
        return (Array.isArray(present) ? present : [undefined]).map((member) => place(member, item, keys));
      }
      if (key === undefined) return value;
      const { [key]: before, ...others } = isObject(present) ? present : {};
      const after = place(before, memberOf(this.input, shape, key), rest);
      return after === undefined ? others : { ...others, [key]: after };
    };
    return place(args, shapeOf(this.input, this.input), path.split(".")) as JsonObject;
  }

  private findSlots(): Slot[] {
    const { input, kinds = {} } = this.document;
    const slots = new Map<string, Slot>();
    if (input) {
      const guessed = suggestKinds({ name: this.name, input });
      const isDatabase = wordsOf(this.name).some((word) => /^(?:sql|db|database|postgres(?:ql)?)$/.test(word));
      for (const path of isDatabase ? this.pathsNamed(/^(?:query|statement)$/) : []) guessed[path] ??= "sql";
      for (const [path, kind] of Object.entries(guessed)) slots.set(path, { path, kind, isDeclared: false });
    }
    const builtIn = Object.entries(builtInTool(this.name)?.kinds ?? {}).filter(([path]) => this.paths.includes(path));
    const seen = new Set<Kind>();
    // Of two hosts' names for one argument, the one that the policy speaks of is tried.
    builtIn.sort(([a], [b]) => Number(this.conditions.has(b)) - Number(this.conditions.has(a)));
    for (const [path, builtInKind] of builtIn) {
      const kind = PLAIN_KIND[builtInKind];
      slots.delete(path);
      if (kind === undefined || (!input && seen.has(kind))) continue;
      seen.add(kind);
      slots.set(path, { path, kind, isDeclared: true, builtInKind });
    }
    for (const [path, kind] of Object.entries(kinds)) slots.set(path, { path, kind, isDeclared: true });
    return [...slots.values()];
  }
}

export function subjectsOf({ document }: Policy): Subject[] {
  return Object.entries(document.tools ?? {}).map(([name, tool]) => new Subject(name, tool));
}

export function valueAt(args: unknown, path: string): unknown {
  const first = (node: unknown) => (Array.isArray(node) ? node[0] : node);
  const member = (node: unknown, key: string) => (isObject(node) ? first(own(node, key)) : undefined);
  return path.split(".").reduce(member, args);
}

export function textFor({ builtInKind }: Slot, value: string): string {
  return builtInKind === "patch" ? `*** Begin Patch\n*** Add File: ${value}\n+drill\n*** End Patch` : value;
}
