import { own } from "@/lib/policy/json";
import type { Folders, Line } from "./line";
import { judgeOperands } from "./operands";
import { readArguments } from "./options";
import { isOption } from "./pattern";
import { each, type Program } from "./programs";
import type { Word } from "./words";

/** git's own options, which stand before its subcommand. */
const OWN_OPTIONS = { folder: "-C", place: "--git-dir --work-tree", text: "-c --namespace --config-env --attr-source" };

const OPAQUE_FLAGS = "--no-index --no-exclude-standard --open-files-in-pager";
/** A letter takes a value in one subcommand and none in the next, so no word counts as one, nor `--` as the end. */
const ANY_SUBCOMMAND: Program = {
  operands: "text",
  options: {
    write: "--output",
    untold: "--upload-pack --receive-pack --exec --pathspec-from-file",
    flag: OPAQUE_FLAGS,
  },
  untold: OPAQUE_FLAGS,
};

const SUBCOMMANDS: Readonly<Record<string, Program>> = {
  mv: { operands: "move", last: "destination", recursive: true },
  rm: { operands: "write", recursive: "-r" },
  ...each("checkout restore", { operands: "mayWrite", options: { text: "-b -B -s --source" } }),
  ...each("blame annotate", { operands: "text", options: { read: "--contents -S --ignore-revs-file" } }),
  ...each("commit tag merge", { operands: "text", options: { text: "-m --message", read: "-F --file" } }),
};

/** Given a path outside the repository, or where there is none, git diff is diff -r, and prints ignored files too. */
const DIFF_OF_FILES: Program = { operands: "read", recursive: true };

export function judgeGit(line: Line, words: readonly Word[], from: Folders): void {
  const { options, operands } = readArguments(words.slice(1), OWN_OPTIONS, true);
  let folders = from;
  for (const { role, value } of options) if (role === "folder" && value) folders = line.moved(value, folders);
  if (folders !== from) line.runIn(folders);
  for (const { role, value } of options) if (role === "place" && value) line.runIn(line.moved(value, folders));

  const undivided = words.filter(({ text }) => text !== "--");
  judgeOperands(line, ANY_SUBCOMMAND, undivided, folders, false);
  const name = operands[0]?.text ?? "";
  const program = name === "diff" && comparesFiles(line, operands, folders) ? DIFF_OF_FILES : own(SUBCOMMANDS, name);
  if (program) judgeOperands(line, program, operands, folders, false);
}

function comparesFiles(line: Line, words: readonly Word[], folders: Folders): boolean {
  const paths = words.slice(1).filter(({ text }) => !isOption(text));
  const leaves = (path: Word) =>
    (/^[/~]|\.\./.test(path.text) ? line.moved(path, folders) : folders).some((folder) => line.isOutside(folder));
  if (paths.length < 2) return false;
  if (paths.some(leaves)) return true;
  return (
    paths.length === 2 && paths.filter((path) => line.isFolder(path, folders)).length > (line.mayHaveWritten ? 0 : 1)
  );
}
