import { bytesOf, isPlain, printableText, textOfBytes, Unreadable, viewsOf, withBytes } from "./values";

export type Path = readonly (string | number)[];

export interface Visitor {
  /** Gives the text to put in this one's place. `label` is the key that it stands under. */
  text(text: string, label: string, path: Path): string;
  key(key: string, path: Path): string;
  /** Gives what to put in the place of a value that can't be read, or throws. */
  unreadable(error: unknown, path: Path): unknown;
  /** Is told of the path of a key that was replaced. */
  renamed?(path: Path): void;
  /** Is told of bytes instead of being given their text. */
  bytes?(length: number): void;
  /** Is told of each item of a list. */
  item?(): void;
}

const MAX_DEPTH = 256;
const MAX_OBJECTS = 2_000_000;
/** Keys that say nothing themselves, so the name comes from beside or above: { name: "PASSWORD", value }. */
const NAMELESS = new Set(["value", "values", "Value", "current", "new", "old", "plain", "raw"]);

/** Visits all the text in any value. Only what leads to a change is copied, and the value itself is never altered. */
export function walk(value: unknown, visitor: Visitor): unknown {
  const walker = new Walker(visitor);
  const result = walker.visit(value, "");
  return walker.changes ? result : value;
}

class Walker {
  changes = 0;
  private cycles = 0;
  private objects = 0;
  private readonly path: (string | number)[] = [];
  private readonly ancestors: object[] = [];

  constructor(private readonly visitor: Visitor) {}

  visit(value: unknown, label: string): unknown {
    if (typeof value === "string") return this.text(value, label);
    if (typeof value === "object") return value === null ? value : this.enter(value, label);
    if (typeof value !== "bigint" && !(Number.isInteger(value) && (value as number) >= 1000)) return value;
    const digits = String(value);
    const result = this.text(digits, label);
    return result === digits ? value : result;
  }

  private text(text: string, label: string) {
    const result = this.visitor.text(text, label, this.path);
    if (result !== text) this.changes++;
    return result;
  }

  private enter(value: object, label: string) {
    // A copy must not point back at the unfiltered original. This counts as no change, so a clean cycle stays whole.
    if (this.ancestors.includes(value)) {
      this.cycles++;
      return "[Circular]";
    }
    const depth = this.path.length;
    this.ancestors.push(value);
    try {
      if (this.ancestors.length > MAX_DEPTH) throw new Unreadable(`it is nested more than ${MAX_DEPTH} levels deep`);
      if (++this.objects > MAX_OBJECTS) throw new Unreadable(`it has more than ${MAX_OBJECTS} objects`);
      if (!isPlain(value)) return this.instance(value, label);
      return Array.isArray(value) ? this.list(value, label) : this.record(value as Record<string, unknown>, label);
    } catch (error) {
      this.path.length = depth;
      this.changes++;
      return this.visitor.unreadable(error, this.path);
    } finally {
      this.ancestors.pop();
    }
  }

  private list(items: unknown[], label: string) {
    let copy: unknown[] | undefined;
    for (let index = 0; index < items.length; index++) {
      const item = items[index];
      this.visitor.item?.();
      this.path.push(index);
      const result = this.visit(item, nameBefore(items, index, this.path) ?? label);
      this.path.pop();
      if (Object.is(result, item)) continue;
      copy ??= Array.from(items);
      copy[index] = result;
    }
    return copy ?? items;
  }

  private record(fields: Record<string, unknown>, label: string) {
    const keys = Object.keys(fields);
    let copy: Map<string, unknown> | undefined;
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index] as string;
      const item = fields[key];
      let newKey = this.visitor.key(key, this.path);
      if (newKey !== key) {
        this.changes++;
        // Two keys may be masked alike, and neither value may be lost.
        while (copy?.has(newKey) || Object.hasOwn(fields, newKey)) newKey += `#${index + 1}`;
      }
      this.path.push(newKey);
      if (newKey !== key) this.visitor.renamed?.(this.path);
      const result = this.visit(item, NAMELESS.has(key) ? nameOf(fields, label) : key);
      this.path.pop();
      if (!copy && newKey === key && Object.is(result, item)) continue;
      copy ??= new Map(keys.slice(0, index).map((earlier) => [earlier, fields[earlier]]));
      copy.set(newKey, result);
    }
    return copy ? Object.fromEntries(copy) : fields;
  }

  private instance(value: object, label: string) {
    const bytes = bytesOf(value);
    if (bytes) return this.binary(value, bytes, label);
    const before = this.changes;
    const { cycles } = this;
    let shown: unknown;
    // Once one view has had to change, the first stands in for the object and the others are gone with it.
    for (const [index, view] of viewsOf(value).entries()) {
      const result = this.visit(view, label);
      if (index === 0) shown = result;
      if (this.changes > before) break;
    }
    if (this.changes === before && this.cycles === cycles) return value;
    if (value instanceof Set) return new Set(shown as unknown[]);
    if (value instanceof Map) return new Map(Array.isArray(shown) ? shown : Object.entries(shown as object));
    return shown;
  }

  private binary(value: object, bytes: Uint8Array, label: string) {
    if (this.visitor.bytes) {
      this.visitor.bytes(bytes.length);
      return value;
    }
    const text = textOfBytes(bytes);
    const readable = text ?? printableText(bytes);
    const result = this.text(readable, label);
    if (result === readable) return value;
    return text === undefined ? "[REDACTED:binary]" : withBytes(value, new TextEncoder().encode(result));
  }
}

/** The item before may name this one: an option in a command's words, or a header in a list of pairs. */
function nameBefore(items: unknown[], index: number, path: Path) {
  const name = index > 0 && items[index - 1];
  if (typeof name !== "string" || name.length > 40) return;
  const isPair = items.length === 2 && typeof path.at(-2) === "number";
  return (isPair || name.startsWith("--")) && /^[\w-]+$/.test(name) ? name : undefined;
}

function nameOf(fields: Record<string, unknown>, above: string) {
  const name = fields.name ?? fields.key ?? fields.Name ?? fields.Key;
  return typeof name === "string" ? name : above;
}
