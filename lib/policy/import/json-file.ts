import { BOUNDS } from "@/lib/policy/bounds";
import { JsonGauge } from "@/lib/policy/json";
import { Source } from "@/lib/policy/reading/source";
import { count } from "@/lib/policy/refusal";
import type { DocumentPath } from "@/lib/policy/rule-path";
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

/** JSON as editors write it, with comments and trailing commas. A repeated key is refused, as either might be meant. */
export function readJson(text: string): DataFile {
  const blanked = cleanText(text).replace(STRING_OR_COMMENT, (found) =>
    found[0] === '"' ? found : found.replace(/[^\n]/g, " "),
  );
  const source = new Source(blanked);
  const [problem] = source.problems;
  if (problem) throw new ImportError(`This is not valid JSON. ${problem.message}`, problem.line);
  return dataFile(source.value, (path) => source.locate(path)?.line);
}

export function dataFile(value: unknown, lineOf: DataFile["lineOf"] = () => undefined): DataFile {
  const fault = gauge.faultOf(value);
  if (fault) throw new ImportError(`The file holds ${fault}.`);
  return { value, lineOf };
}
