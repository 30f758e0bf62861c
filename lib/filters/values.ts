/** Says why a value can't be filtered. Its message is ours, so it is safe to show. */
export class Unreadable extends Error {}

const hasToJson = (value: object): value is { toJSON(): unknown } =>
  typeof (value as { toJSON?: unknown }).toJSON === "function";

export function isPlain(value: object) {
  const prototype = Object.getPrototypeOf(value);
  return (Array.isArray(value) || prototype === Object.prototype || prototype === null) && !hasToJson(value);
}

export function bytesOf(value: object) {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return value instanceof ArrayBuffer ? new Uint8Array(value) : undefined;
}

export function textOfBytes(bytes: Uint8Array) {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** The stretches of binary data that read as text. Short ones arise by chance. */
export function printableText(bytes: Uint8Array) {
  const text = new TextDecoder().decode(bytes).replaceAll("\0", "");
  return text.match(/[ -~\r\n\t]{11}[ -~\r\n\t]*/g)?.join("\n") ?? "";
}

/** New bytes in the same kind of container, where that can hold them. */
export function withBytes(original: object, bytes: Uint8Array) {
  if (original instanceof ArrayBuffer) return bytes.buffer;
  return original instanceof Uint8Array ? (original.constructor as typeof Uint8Array).from(bytes) : bytes;
}

const isCollection = (value: object): value is Map<unknown, unknown> =>
  value instanceof Map || value instanceof Headers || value instanceof URLSearchParams;

function arrivesLater(value: object) {
  const has = (name: string) => typeof Reflect.get(value, name) === "function";
  return (
    Symbol.asyncIterator in value ||
    (Symbol.iterator in value && has("next")) ||
    ["then", "arrayBuffer", "getReader"].some(has)
  );
}

/** The plain forms in which an object may reach a model or a log. The first is the one that stands in for it. */
export function viewsOf(value: object): unknown[] {
  if (arrivesLater(value)) throw new Unreadable("it holds a stream, promise or iterator; read that into a value first");
  const fields = Object.fromEntries(Object.entries(value).filter(([, field]) => typeof field !== "function"));
  if (value instanceof Set) return [[...value], fields];
  if (isCollection(value)) {
    const entries = [...value];
    const byName = entries.every(([key]) => typeof key === "string") && new Map(entries).size === entries.length;
    return [byName ? Object.fromEntries(entries) : entries, fields];
  }
  if (value instanceof String) return [String(value)];
  const views: unknown[] = [];
  if (hasToJson(value)) {
    const json = value.toJSON();
    if (json !== value) views.push(json);
  }
  if (value instanceof Error) {
    const { name, message, cause } = value;
    return [...views, { name, message, ...(cause === undefined ? {} : { cause }), ...fields }, value.stack];
  }
  views.push(fields);
  if (Symbol.iterator in value) views.push(take(value as Iterable<unknown>));
  if (typeof value.toString === "function" && value.toString !== Object.prototype.toString) views.push(String(value));
  return views;
}

function take(items: Iterable<unknown>) {
  const taken: unknown[] = [];
  for (const item of items) {
    if (taken.push(item) > 1_000_000) throw new Unreadable("it holds a collection with no end in sight");
  }
  return taken;
}
