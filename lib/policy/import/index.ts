import { applyEdits, type PolicyEdit } from "@/lib/policy/editing/edits";
import { writePolicy } from "@/lib/policy/editing/write";
import { own } from "@/lib/policy/json";
import { readDocument } from "@/lib/policy/reading/document";
import { count } from "@/lib/policy/refusal";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import { assemble } from "./assemble";
import { readDataFile } from "./data-files";
import { Gathered, type Reading } from "./gathered";
import { cleanText, withoutComments } from "./json-file";
import { isSkillFile, readInstructions, readSkill, skillFolderOf, skillNameOf, slugOf } from "./markdown";
import { IMPORT_BOUNDS, ImportError, type Note } from "./notes";

export { formatNote, IMPORT_BOUNDS, ImportError } from "./notes";

export interface ImportFile {
  /** Its path, as far as that is known. */
  readonly name: string;
  readonly text: string;
}

export interface ImportOptions {
  readonly agent?: string | undefined;
  /** The MCP server whose tools a tool list holds; the file's name when absent. */
  readonly server?: string | undefined;
}

export interface Imported {
  readonly source: string;
  readonly document: PolicyDocument;
  /** Each thing that was not carried over as it stood. */
  readonly notes: (Note & { readonly file: string })[];
}

/** In the order of reading: instructions say which skills count. */
const FORMATS = ["policy", "instructions", "skill", "data"] as const;
type KnownFile = ImportFile & { readonly format: (typeof FORMATS)[number] };

/** One policy from any of the known formats. It never grants more than they did. Throws an ImportError. */
export function importFiles(given: readonly ImportFile[], options: ImportOptions = {}): Imported {
  checkImportSize(given);
  const files = given
    .map((file) => within(file, () => recognise(file)))
    .sort((a, b) => FORMATS.indexOf(a.format) - FORMATS.indexOf(b.format));
  const [first, ...rest] = files;
  if (first === undefined) throw new ImportError("Give at least one file.");
  if (first.format === "policy") return reunite(first, rest, options.agent);

  const gathered = new Gathered();
  const notes = new Map<string, Imported["notes"][number]>();
  for (const file of files) {
    const { name, text, format } = file;
    const reading: Reading = {
      gathered,
      at: (line) => (message) => notes.set(`${name} ${line} ${message}`, { file: name, line, message }),
    };
    within(file, () => {
      if (format === "instructions") readInstructions(text, reading);
      else if (format === "skill") readSkill(name, text, reading);
      else readDataFile(text, options.server ?? slugOf(stemOf(name)) ?? "server", reading);
    });
  }
  const agent = options.agent ?? gathered.agent ?? "imported";
  const source = writePolicy(assemble(gathered, agent));
  const place = ({ file, line = Infinity }: Imported["notes"][number]) => ({
    file: files.findIndex(({ name }) => name === file),
    line,
  });
  const sorted = [...notes.values()].sort(
    (a, b) => place(a).file - place(b).file || place(a).line - place(b).line || 0,
  );
  return { source, document: validated(source), notes: sorted };
}

export function checkImportSize(given: readonly ImportFile[]): void {
  if (given.length > IMPORT_BOUNDS.files) throw new ImportError(`Import at most ${IMPORT_BOUNDS.files} files at once.`);
  if (given.reduce((sum, { text }) => sum + text.length, 0) > IMPORT_BOUNDS.totalCharacters) {
    throw new ImportError(`The files hold more than ${count(IMPORT_BOUNDS.totalCharacters)} characters in all.`);
  }
}

function stemOf(path: string): string {
  return path.replace(/^.*[\\/]/, "").replace(/(?:[._-]tools)?\.[^.]*$/, "");
}

function recognise({ name, text: raw }: ImportFile): KnownFile {
  const clean = cleanText(raw);
  // Data copied from a page or a chat often keeps its code fence. The lines keep their numbers.
  const fenced = /\.md$/i.test(name) ? undefined : /^(\s*)```(?:jsonc?|ya?ml)?(\n[\s\S]*\n)```$/.exec(clean.trimEnd());
  const text = fenced ? `${fenced[1]}${fenced[2]}` : clean;
  if (text.trim() === "") throw new ImportError("The file is empty.");
  if (text.includes("\0")) throw new ImportError("The file is not UTF-8 text. Save it as UTF-8.");
  const isMarkdown = /\.(?:md|mdc|markdown)$/i.test(name);
  const isData = !isMarkdown && (/\.jsonc?$/i.test(name) || /^\s*(?:\{|\[\s*[{\]])/.test(withoutComments(text)));
  const namesAgent = isData
    ? /^[^{]*\{[^{]*"agent"\s*:\s*"/.test(text)
    : /^agent[ \t]*:/m.test(text) && !/^---[ \t]*\n[\s\S]*\n---/.test(text);
  if (/\.ya?ml$/i.test(name) || (!isMarkdown && namesAgent)) return { name, text, format: "policy" };
  if (isData) return { name, text, format: "data" };
  return { name, text, format: isSkillFile(name, text) ? "skill" : "instructions" };
}

/** Beside a policy, AGENTS.md and skills are only its texts: the policy alone says what is granted. */
function reunite(policy: KnownFile, others: readonly KnownFile[], agent: string | undefined): Imported {
  const document = within(policy, () => validated(policy.text, true));
  const edits: PolicyEdit[] = agent ? [{ op: "set", path: ["agent"], value: agent }] : [];
  const taken = new Set<string>();
  const notes: Imported["notes"] = [];
  for (const file of others) {
    const { name, text, format } = file;
    if (format === "policy" || format === "data") {
      throw new ImportError(
        `${policy.name} is a whole policy already. Import this file apart from it.`,
        undefined,
        name,
      );
    }
    const skill = format === "skill" ? (skillFolderOf(name) ?? within(file, () => skillNameOf(name, text))) : undefined;
    const path = skill === undefined ? ["instructions"] : ["skills", skill];
    if (taken.has(path.join("."))) throw new ImportError(`Another file gives ${path.join(".")} too.`, undefined, name);
    taken.add(path.join("."));
    if (cleanText((skill === undefined ? document.instructions : own(document.skills, skill)) ?? "") === text) continue;
    edits.push({ op: "set", path, value: text });
    notes.push({ file: name, message: `Its text becomes ${path.join(".")}. Only ${policy.name} grants anything.` });
  }
  const source = applyEdits(policy.text, edits);
  return { source, document: validated(source), notes };
}

function validated(source: string, isUsersText = false): PolicyDocument {
  const result = readDocument(source);
  if (result.ok) return result.document;
  const [{ message = "", remedy = "", line = undefined } = {}] = result.problems;
  throw new ImportError(`${message} ${remedy}`.trim(), isUsersText ? line : undefined);
}

function within<Result>({ name }: ImportFile, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof ImportError ? new ImportError(error.message, error.line, name) : error;
  }
}
