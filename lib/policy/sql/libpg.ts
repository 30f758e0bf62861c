// @ts-expect-error The package has no types for this file.
import startInstance from "libpg-query/wasm/libpg-query.js";

// libpg-query's own entry loads its WebAssembly asynchronously, and deciding can't wait. So this starts the same module
// itself, at the first statement, and calls it as that entry does.

interface Instance {
  _malloc(bytes: number): number;
  _free(pointer: number): void;
  _wasm_parse_query_raw(sql: number): number;
  _wasm_free_parse_result(result: number): void;
  getValue(pointer: number, type: "i32"): number;
  lengthBytesUTF8(text: string): number;
  stringToUTF8(text: string, pointer: number, bytes: number): void;
  UTF8ToString(pointer: number): string;
}

/** Where PgQueryParseResult keeps its tree and its error, whose first member is the message. */
const [TREE, ERROR] = [0, 8];

let compiledWasm: WebAssembly.Module | undefined;
let idle: Instance | undefined;

function wasmBytes() {
  const { existsSync, readFileSync } = process.getBuiltinModule("node:fs");
  const { resolve } = process.getBuiltinModule("node:module").createRequire(import.meta.url);
  // The runtime package has no dependencies, and holds the file beside its code.
  const packed = new URL("libpg-query.wasm", import.meta.url);
  return readFileSync(existsSync(packed) ? packed : resolve("libpg-query/wasm/libpg-query.wasm"));
}

function start(): Instance {
  compiledWasm ??= new WebAssembly.Module(wasmBytes());
  const instance = { compiledWasm, readySync: false };
  startInstance(instance).catch(() => {});
  if (!instance.readySync) throw new Error("PostgreSQL's parser could not be started");
  return instance as unknown as Instance;
}

/** PostgreSQL's syntax tree. It throws PostgreSQL's complaint. */
export function parseSql(sql: string): { stmts?: { stmt?: unknown }[] } {
  const pg = idle ?? start();
  // An overflow of the stack leaves an instance corrupt, so it is kept only once the call has returned.
  idle = undefined;
  const bytes = pg.lengthBytesUTF8(sql) + 1;
  const text = pg._malloc(bytes);
  pg.stringToUTF8(sql, text, bytes);
  const result = pg._wasm_parse_query_raw(text);
  const error = pg.getValue(result + ERROR, "i32");
  const answer = pg.UTF8ToString(pg.getValue(error || result + TREE, "i32"));
  pg._wasm_free_parse_result(result);
  pg._free(text);
  idle = pg;
  if (error) throw new Error(answer);
  return JSON.parse(answer);
}
