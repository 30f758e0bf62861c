const MAX_DEPTH = 100;
/** Ten times what the engine accepts. It ends the copying of a value that holds one object over and over. */
const MAX_OBJECTS = 1_000_000;

let objects = 0;

class NotJson extends TypeError {
  readonly path: (string | number)[] = [];
}

/**
 * A deep copy that reads each getter once, so that what is judged is what runs. Whatever JSON can't carry is refused:
 * the approver and the log would see one thing and the tool another.
 */
export function snapshot<Value>(value: Value, name: string): Value {
  objects = 0;
  try {
    return copy(value, 0) as Value;
  } catch (error) {
    if (!(error instanceof NotJson)) throw error;
    throw new TypeError(`${[name, ...error.path.slice(0, 8)].join(".")} ${error.message}. Use plain JSON data.`);
  }
}

function copy(value: unknown, depth: number): unknown {
  if (typeof value === "string" || typeof value === "boolean" || value === null || Number.isFinite(value)) return value;
  if (typeof value !== "object") {
    throw new NotJson(typeof value === "number" || value === undefined ? `is ${value}` : `is a ${typeof value}`);
  }
  if (depth >= MAX_DEPTH) throw new NotJson(`contains itself, or is nested more than ${MAX_DEPTH} levels deep`);
  if (++objects > MAX_OBJECTS) throw new NotJson("is past the limit of a million objects");
  let at: string | number | undefined;
  try {
    if (Array.isArray(value)) {
      const items: unknown[] = [];
      for (at = 0; at < value.length; at++) items.push(copy(value[at], depth + 1));
      return items;
    }
    const prototype = Object.getPrototypeOf(value);
    if (prototype && Object.getPrototypeOf(prototype)) throw new NotJson(`is a ${prototype.constructor?.name} object`);
    let fields: Record<string, unknown> = {};
    for (at of Object.keys(value)) {
      const field = (value as Record<string, unknown>)[at];
      if (field === undefined) continue;
      if (at === "__proto__") fields = { ...fields, [at]: copy(field, depth + 1) };
      else fields[at] = copy(field, depth + 1);
    }
    return fields;
  } catch (error) {
    if (error instanceof NotJson && at !== undefined) error.path.unshift(at);
    throw error;
  }
}
