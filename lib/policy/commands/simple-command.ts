import { BOUNDS } from "@/lib/policy/bounds";
import { own } from "@/lib/policy/json";
import { Refusal } from "@/lib/policy/refusal";
import { judgeGit } from "./git";
import { type Ending, either, endingIn, type Folders, type Line, union } from "./line";
import { judgeOperands } from "./operands";
import { hasOption, readArguments } from "./options";
import { ASSIGNMENT, programName } from "./pattern";
import { PROGRAMS } from "./programs";
import { plainWord, UNTOLD_WORD, type Word } from "./words";
import { DECLARERS, SHELL_CHANGERS, SHELLS, WRAPPERS, type Wrapper } from "./wrappers";

export interface Invocation {
  readonly variables: readonly Word[];
  readonly words: readonly Word[];
  readonly folders: Folders;
  /** How many wrappers it is inside. */
  readonly depth: number;
  /** The text of a here-document, or true for a pipe or other text. */
  readonly input?: string | boolean | undefined;
  readonly setBy?: readonly string[] | undefined;
}

const textsOf = (words: readonly Word[]) => words.map((word) => word.text);

export function judgeSimpleCommand(line: Line, invocation: Invocation): Ending {
  const { variables, words, folders, depth, setBy } = invocation;
  if (depth > BOUNDS.commandDepth) throw new Refusal(`The command is wrapped more than ${BOUNDS.commandDepth} times.`);
  line.spend(variables.length + words.length);
  line.command({ variables: textsOf(variables), words: textsOf(words), setBy });
  if (line.inquiry.isSettled) return endingIn(folders);
  for (const word of variables) judgeAnyWord(line, word, folders);
  for (const [index, word] of words.entries()) {
    if (index > 0 || word.untold || word.text.includes("/")) judgeAnyWord(line, word, folders);
  }

  const name = programName(words[0]?.text ?? "");
  if (name === "cd" || name === "pushd") return changeFolder(line, invocation);
  line.runIn(folders);
  const wrapper = own(WRAPPERS, name);
  if (wrapper) return judgeWrapped(line, wrapper, invocation);
  const program = own(PROGRAMS, name);
  if (program) judgeOperands(line, program, words, folders, Boolean(invocation.input));
  else if (name === "git") judgeGit(line, words, folders);
  else if (SHELLS.has(name)) judgeShell(line, invocation);
  else if (name === "find") judgeFind(line, invocation);
  else if (DECLARERS.has(name)) judgeDeclared(line, invocation);
  else if (SHELL_CHANGERS.has(name) || setsByName(name, words)) {
    line.untold(name, "it changes what the rest of the line means");
    if (name === "popd") return { succeeded: ["untold"], failed: folders };
  }
  return endingIn(folders);
}

/** For any program: what the text doesn't tell, and words that name a file which a stricter read pattern matches. */
function judgeAnyWord(line: Line, { text, untold }: Word, folders: Folders): void {
  if (untold)
    line.untold(text, untold === "glob" ? "a glob can reach any file" : "its value isn't known until it runs");
  line.mention("read", text, folders);
  if (!/[=@:]|^-\w./.test(text)) return;
  // --file=.env, name=@.env, HEAD:.env and -f.env
  const tails = new Set([text.indexOf("="), text.lastIndexOf("="), text.indexOf("@"), text.indexOf(":")]);
  if (/^-\w./.test(text)) tails.add(1);
  for (const at of tails) if (at >= 0 && !text.startsWith("://", at)) line.mention("read", text.slice(at + 1), folders);
}

/** `printf -v PATH …` sets a variable, and `test -v 'a[$(…)]'` runs a command. */
function setsByName(name: string, words: readonly Word[]): boolean {
  if (name === "printf") return words[1]?.text.startsWith("-v") === true;
  return (name === "test" || name === "[") && words.some(({ text }) => text === "-v");
}

function changeFolder(line: Line, { words, folders }: Invocation): Ending {
  const { options, operands } = readArguments(words.slice(1), {}, true);
  const [target = { text: "~" }, another] = operands;
  const isPlain = options.every(({ name }) => name === "-L") && !another && !/^(?:-|\+\d+|)$/.test(target.text);
  const isBuiltIn = words[0]?.text === "cd" || (words[0]?.text === "pushd" && operands.length > 0);
  return {
    succeeded: isPlain && isBuiltIn ? line.moved(target, folders) : union(folders, ["untold"]),
    failed: folders,
  };
}

function judgeWrapped(line: Line, wrapper: Wrapper, outer: Invocation): Ending {
  const name = outer.words[0]?.text ?? "";
  const depth = outer.depth + 1;
  const given = readArguments(outer.words.slice(1), wrapper.options, true);
  if (given.guessed || wrapper.untold === true || hasOption(given, wrapper.untold)) {
    line.untold(name, "the command line doesn't show all that it will run");
  }
  let { folders } = outer;
  for (const { role, value } of given.options) {
    if (value === undefined) continue;
    if (role === "folder") folders = line.moved(value, outer.folders);
    else if (role === "script") line.judgeScript(line, value.text, folders, depth);
    else if (role === "read" || role === "write") line.path(role, value, outer.folders);
    else if (role === "untold") line.untold(name, "the command line doesn't show where it will run");
  }
  // To env, a lone dash is an option.
  const rest = given.operands.slice((wrapper.skips ?? 0) + (given.operands[0]?.text === "-" ? 1 : 0));
  if (rest.length === 0 || hasOption(given, wrapper.idle)) return endingIn(outer.folders);

  const program = wrapper.setsVariables ? rest.findIndex(({ text }) => !/^[^=]+=/.test(text)) : 0;
  const variables = rest.slice(0, program < 0 ? undefined : program);
  const words = [...rest.slice(variables.length), ...(wrapper.appends ? [UNTOLD_WORD] : [])];
  const ending = wrapper.joins
    ? line.judgeScript(line, textsOf(rest).join(" "), folders, depth)
    : judgeSimpleCommand(line, { variables, words, folders, depth, input: outer.input, setBy: textsOf(outer.words) });
  return wrapper.inShell ? { succeeded: ending.succeeded, failed: either(ending) } : endingIn(outer.folders);
}

const SHELL_OPTIONS = { text: "-o -O", read: "--rcfile --init-file" };

function judgeShell(line: Line, { words, folders, depth, input }: Invocation): void {
  // A shell takes +x as it does -x, and the value of a bundled -o from the next word.
  const spelt = words.slice(1).map((word) => (/^\+\w+$/.test(word.text) ? plainWord(`-${word.text.slice(1)}`) : word));
  const split = spelt.flatMap((word) =>
    /^-[^-oO]*[oO]./.test(word.text) ? [plainWord(word.text.replace(/[oO]/g, "")), plainWord("-o")] : [word],
  );
  const given = readArguments(split, SHELL_OPTIONS, true);
  const [first] = given.operands.filter(({ text }) => text !== "-");
  if (given.guessed || hasOption(given, "-O --rcfile --init-file"))
    line.untold(words[0]?.text ?? "", "its options change what it runs");
  if (hasOption(given, "-c")) {
    if (first) line.judgeScript(line, first.text, folders, depth + 1);
  } else if (first && !hasOption(given, "-s") && !/^\/(?:dev|proc)\//.test(first.text))
    line.path("read", first, folders);
  else if (typeof input === "string") line.judgeScript(line, input, folders, depth + 1);
  else if (!hasOption(given, "--version --help")) line.untold(words[0]?.text ?? "", "it runs whatever its input says");
}

function judgeDeclared(line: Line, { words, folders, depth }: Invocation): void {
  const variables = words.slice(1).filter(({ text }) => ASSIGNMENT.test(text));
  if (words.slice(1).some(({ text }) => !ASSIGNMENT.test(text) && !/^(?:\w+|-[prx]+)$/.test(text))) {
    line.untold(words[0]?.text ?? "", "it changes what the rest of the line means");
  }
  if (variables.length > 0) judgeSimpleCommand(line, { variables, words: [], folders, depth, setBy: textsOf(words) });
}

function judgeFind(line: Line, { words, folders, depth }: Invocation): void {
  let index = 1;
  while (/^-(?:[HLPEXdsxfD-]|O\d)$/.test(words[index]?.text ?? "")) index += words[index]?.text === "-D" ? 2 : 1;
  const roots: Word[] = [];
  for (; index < words.length && !/^(?:-.|[(!]$)/.test(words[index]?.text ?? ""); index++)
    roots.push(words[index] as Word);
  if (roots.length === 0) roots.push(plainWord("."));
  for (const root of roots) line.path("read", root, folders, { namesOnly: true });
  for (; index < words.length; index++) {
    const action = words[index]?.text ?? "";
    if (action === "-delete" || action === "-files0-from")
      line.untold(`find ${action}`, "the text doesn't tell which files it finds");
    if (action === "-delete") for (const root of roots) line.path("write", root, folders, true);
    if (/^-f(?:print[0f]?|ls)$/.test(action)) line.path("write", words[index + 1] ?? UNTOLD_WORD, folders);
    if (!/^-(?:exec|ok)(?:dir)?$/.test(action)) continue;
    const inner: Word[] = [];
    for (index++; index < words.length; index++) {
      const word = words[index] as Word;
      if (word.text === ";" || (word.text === "+" && inner.at(-1)?.text === "{}")) break;
      inner.push(word.text.includes("{}") ? { text: word.text, untold: "expansion" } : word);
    }
    judgeSimpleCommand(line, {
      variables: [],
      words: inner,
      folders: action.endsWith("dir") ? ["untold"] : folders,
      depth: depth + 1,
    });
  }
}
