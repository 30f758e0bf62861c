import { count } from "./refusal";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Never an inherited member, so that a key named "constructor" is just a key. */
export function own<Value>(object: Record<string, Value> | undefined, key: string): Value | undefined {
  return object !== undefined && Object.hasOwn(object, key) ? object[key] : undefined;
}

export function listOf<Item>(value: Item | Item[]): Item[] {
  return Array.isArray(value) ? value : [value];
}

/** Checks that a value is plain JSON within bounds, stopping at the first excess. A cycle is too deep. */
export class JsonGauge {
  private characters = 0;
  private values = 0;

  constructor(
    private readonly maxCharacters: number,
    private readonly maxDepth: number,
    private readonly maxValues: number,
  ) {}

  /** What is wrong, as the end of a sentence. */
  faultOf(value: unknown): string | undefined {
    this.characters = 0;
    this.values = 0;
    return this.visit(value, 0);
  }

  private visit(value: unknown, depth: number): string | undefined {
    if (++this.values > this.maxValues) return `more than ${count(this.maxValues)} values`;
    if (typeof value === "string") this.characters += value.length;
    if (this.characters > this.maxCharacters) return `more than ${count(this.maxCharacters)} characters`;
    if (typeof value === "string" || typeof value === "boolean" || value === null) return undefined;
    if (typeof value === "number") return Number.isFinite(value) ? undefined : `${value}, which is not JSON`;
    if (typeof value !== "object") return `a value of type ${typeof value}, which is not JSON`;
    if (depth === this.maxDepth) return `more than ${this.maxDepth} levels of nesting`;
    if (!Array.isArray(value)) return this.visitMembers(value as JsonObject, depth + 1);
    for (const item of value) {
      const fault = this.visit(item, depth + 1);
      if (fault) return fault;
    }
    return undefined;
  }

  private visitMembers(object: JsonObject, depth: number): string | undefined {
    const prototype = Object.getPrototypeOf(object);
    // The last test admits plain objects from another realm.
    if (prototype !== Object.prototype && prototype !== null && prototype.constructor?.name !== "Object") {
      return "an instance of a class, which is not JSON";
    }
    for (const key in object) {
      const member = object[key];
      this.characters += key.length;
      const fault = member === undefined ? undefined : this.visit(member, depth);
      if (fault) return fault;
    }
    return undefined;
  }
}
