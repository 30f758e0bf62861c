import { BOUNDS } from "@/lib/policy/bounds";
import { isObject, JsonGauge, own } from "@/lib/policy/json";
import { Source } from "@/lib/policy/reading/source";
import { count } from "@/lib/policy/refusal";
import { type DocumentPath, formatPath } from "@/lib/policy/rule-path";
import { IMPORT_BOUNDS, ImportError } from "./notes";

export interface DataFile {
  readonly value: unknown;
  lineOf(path: DocumentPath): number | undefined;
}

const gauge = new JsonGauge(IMPORT_BOUNDS.fileCharacters, BOUNDS.documentDepth - 8, BOUNDS.documentValues);

/** Without a byte-order mark, and with one kind of line end. */
export function cleanText(text: string): string {
  if (text.length > IMPORT_BOUNDS.fileCharacters) {
    throw new ImportError(`The file is longer than ${count(IMPORT_BOUNDS.fileCharacters)} characters.`);
  }
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\t/g;

export function withoutComments(text: string): string {
  return text.replace(STRING_OR_COMMENT, (found) => (found[0] === '"' ? found : found.replace(/[^\n]/g, " ")));
}

/** JSON as editors write it, with comments and trailing commas. A repeated key is refused, as either might be meant. */
export function readJson(text: string): DataFile {
  // The YAML reader gives each value's line, but minds indentation, which JSON doesn't.
  const source = new Source(withoutComments(cleanText(text)).replace(/(^|\n)[^\S\n]*/g, "$1 "), "file");
  const [problem] = source.problems;
  if (problem) throw new ImportError(`This can't be read as JSON. ${problem.message}`, problem.line);
  return dataFile(source.value, (path) => source.locate(path)?.line);
}

export function dataFile(value: unknown, lineOf: DataFile["lineOf"] = () => undefined): DataFile {
  const fault = gauge.faultOf(value);
  if (fault) throw new ImportError(`The file holds ${fault}.`);
  return { value, lineOf };
}

export interface PlacedText {
  readonly text: string;
  readonly line: number | undefined;
}

/** The list of texts at a path; an absent one is empty. */
export function textsAt({ value, lineOf }: DataFile, path: readonly string[]): PlacedText[] {
  const list = path.reduce<unknown>((node, key) => (isObject(node) ? own(node, key) : undefined), value) ?? [];
  const name = formatPath(path);
  if (!Array.isArray(list)) throw new ImportError(`${name} must be a list, in square brackets.`, lineOf(path));
  if (list.length > IMPORT_BOUNDS.rules) {
    throw new ImportError(`${name} has more than ${count(IMPORT_BOUNDS.rules)} entries.`, lineOf(path));
  }
  return list.map((text, index) => {
    const line = lineOf([...path, index]);
    if (typeof text !== "string") throw new ImportError(`Each entry of ${name} must be text, in quotes.`, line);
    return { text: text.trim(), line };
  });
}
