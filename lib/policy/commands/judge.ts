import { type Command, forEachChild, type ParsedScript, parse, type Redirection, type SyntaxNode } from "unbash";
import { BOUNDS } from "@/lib/policy/bounds";
import type { Inquiry } from "@/lib/policy/inquiry";
import { count, quote, Refusal } from "@/lib/policy/refusal";
import { type Ending, either, endingIn, type Folders, Line, union } from "./line";
import { judgeSimpleCommand } from "./simple-command";
import { hereText, plainWord, quotedText, readAssignment, readWords, type Word } from "./words";

export function judgeCommandLine(inquiry: Inquiry, text: string, folders: Folders): void {
  const line = new Line(inquiry, judgeScript);
  judgeScript(line, text, folders, 0);
  line.judgeGlobs();
  // A line can hold no simple command at all, as `> file` does.
  line.denyIfClosed("commands", text);
}

/** One command whose words no shell will read. */
export function judgeArgv(inquiry: Inquiry, words: readonly string[], folders: Folders): void {
  if (!words[0]) throw new Refusal("The command is empty.");
  checkText(words.join(" "));
  const line = new Line(inquiry, judgeScript);
  judgeSimpleCommand(line, { variables: [], words: words.map(plainWord), folders, depth: 0 });
  line.judgeGlobs();
}

function checkText(text: string): void {
  if (text.length > BOUNDS.commandCharacters) {
    throw new Refusal(`The command line is longer than ${count(BOUNDS.commandCharacters)} characters.`);
  }
  if (text.includes("\0")) throw new Refusal("The command line holds a NUL character.");
}

function judgeScript(line: Line, text: string, folders: Folders, depth: number): Ending {
  checkText(text);
  // The parser scans to the end again for each substitution that is left open.
  if (text.length > 1000 && (text.split(/[$<>]\(/).length - 1) * text.length > BOUNDS.commandRescans) {
    throw new Refusal("The command line holds too many substitutions for its length. Split it up.");
  }
  const script = parse(text);
  if (script.commands.length === 0 && !script.errors?.length) throw new Refusal("The command line is empty.");
  return new ScriptWalk(line, depth).run(script, folders);
}

/** Walks a parsed script in the order that it would run, following `cd`. */
class ScriptWalk {
  constructor(
    private readonly line: Line,
    private readonly depth: number,
  ) {}

  run(node: SyntaxNode, folders: Folders, isPiped = false): Ending {
    if (this.line.inquiry.isSettled) return endingIn(folders);
    switch (node.type) {
      case "Script":
        checkParsed(node);
        return this.sequence(node.commands, folders);
      case "CompoundList":
        return this.sequence(node.commands, folders);
      case "Statement": {
        const ending = this.run(node.command, folders);
        return node.background ? endingIn(folders) : ending;
      }
      case "AndOr":
        return node.commands.reduce((before, command, index) => {
          const onFailure = node.operators[index - 1] === "||";
          const from = onFailure ? before.failed : before.succeeded;
          const after = this.run(command, from.length > 0 ? from : folders);
          if (index === 0) return after;
          return onFailure
            ? { succeeded: union(before.succeeded, after.succeeded), failed: after.failed }
            : { succeeded: after.succeeded, failed: union(before.failed, after.failed) };
        }, endingIn(folders));
      case "Pipeline": {
        // bash runs the last command in a subshell and zsh doesn't, and `!` swaps success with failure.
        const endings = node.commands.map((command, index) => this.run(command, folders, index > 0));
        return endingIn(union(folders, either(endings.at(-1) ?? endingIn(folders))));
      }
      case "Command":
        return this.command(node, folders, isPiped);
      case "Redirected":
        for (const redirect of node.redirects) this.redirect(redirect, folders);
        return endingIn(union(folders, either(this.run(node.command, folders))));
      case "Subshell":
        this.run(node.body, folders);
        return endingIn(folders);
      case "BraceGroup":
        return this.run(node.body, folders);
      case "If":
      case "Elif":
      case "Case":
      case "CaseItem":
        return endingIn(this.branches(node, folders));
      case "While":
        return this.loop(node, folders);
      case "For":
      case "Select":
      case "ArithmeticFor":
      case "Function":
      case "Coproc":
        this.line.untold(KEYWORDS[node.type], "it changes what the rest of the line means");
        return this.loop(node, folders);
      case "TestCommand":
      case "ArithmeticCommand":
        this.line.command({ variables: [], words: [KEYWORDS[node.type]] });
        this.line.untold(KEYWORDS[node.type], "it evaluates variables");
        return endingIn(this.branches(node, folders));
      default:
        this.expansions(node, folders);
        // Such as the list of a `for`, or the word of a `case`.
        if (node.type === "Word") for (const word of readWords(node)) this.looseWord(word, folders);
        return endingIn(folders);
    }
  }

  private sequence(statements: readonly SyntaxNode[], folders: Folders): Ending {
    let ending = endingIn(folders);
    for (const statement of statements) {
      const from = either(ending);
      ending = this.run(statement, from.length > 0 ? from : folders);
    }
    return ending;
  }

  /** Any of the node's parts may or may not have run before the next. */
  private branches(node: SyntaxNode, folders: Folders): Folders {
    let reached = folders;
    forEachChild(node, (child) => {
      reached = union(reached, either(this.run(child, reached)));
    });
    return reached;
  }

  /** A body that moves starts its next round somewhere that we can't follow. */
  private loop(node: SyntaxNode, folders: Folders): Ending {
    const reached = this.branches(node, folders);
    if (reached.length === folders.length || folders.includes("untold")) return endingIn(reached);
    return endingIn(this.branches(node, union(reached, ["untold"])));
  }

  private looseWord({ text, untold }: Word, folders: Folders): void {
    this.line.spend(1);
    if (untold === "expansion") this.line.untold(text, "its value isn't known until it runs");
    this.line.mention("read", text, folders);
  }

  private command(node: Command, folders: Folders, isPiped: boolean): Ending {
    const expandGlob = this.line.globExpander(folders);
    const variables: Word[] = [];
    const words: Word[] = [];
    let input: string | boolean | undefined = isPiped || undefined;
    for (const item of node.name ? [...node.prefix, node.name, ...node.suffix] : [...node.prefix, ...node.suffix]) {
      if (item.type !== "Word" && item.type !== "Assignment") {
        input = this.redirect(item, folders) ?? input;
        continue;
      }
      this.expansions(item, folders);
      if (item.type === "Word") for (const word of readWords(item, expandGlob)) words.push(word);
      else (words.length > 0 ? words : variables).push(readAssignment(item));
      if (words.length > BOUNDS.commandWords) this.line.spend(words.length);
    }
    if (words.length + variables.length === 0) return endingIn(folders);
    const ending = judgeSimpleCommand(this.line, { variables, words, folders, depth: this.depth, input });
    const exits = node.name?.text === "exit" && node.redirects.length === 0 && /^\d*$/.test(words[1]?.text ?? "");
    return exits && words.length <= 2 ? endingIn([]) : ending;
  }

  /** Judges the commands that run inside a word. */
  private expansions(node: SyntaxNode, folders: Folders): void {
    if (node.type === "Word" && node.parts === undefined) return;
    if (NESTING.has(node.type)) this.line.nested(() => this.expansionsInside(node, folders));
    else this.expansionsInside(node, folders);
  }

  private expansionsInside(node: SyntaxNode, folders: Folders): void {
    forEachChild(node, (child) => {
      if (child.type !== "Script") this.expansions(child, folders);
      else if (node.type !== "CommandExpansion" || quotedText(child) === undefined) this.run(child, folders);
    });
    if ("script" in node && !node.script) throw new Refusal("The command line nests too deeply to judge.");
  }

  /** Returns what the command gets as its input, if this sets that. */
  private redirect(node: Redirection, folders: Folders): string | boolean | undefined {
    const { line } = this;
    line.spend(1);
    this.expansions(node, folders);
    if (node.descriptor?.type === "FileDescriptorVariable") line.untold(node.descriptor.name, "it sets a variable");
    const implied = node.operator[0] === "<" ? 0 : 1;
    const stream = node.descriptor ? node.descriptor.type === "FileDescriptor" && node.descriptor.value : implied;
    const isInput = stream === 0;
    if (node.type === "HereDoc") {
      if (node.body.parts?.some((part) => part.type !== "Literal"))
        line.untold("<<", "the here-document holds an expansion");
      const isPlain = node.delimiter?.quoted || !/[\\$`]/.test(node.body.text);
      return isInput ? !isPlain || hereText(node) : undefined;
    }
    if (node.target === undefined) throw new Refusal("A redirection has no target.");
    const targets = readWords(node.target, node.type === "HereString" ? undefined : line.globExpander(folders));
    for (const target of targets) {
      if (target.untold) line.untold(target.text, "its value isn't known until it runs");
      const isCopy = node.operator.endsWith("&") && /^(?:\d+-?|-)$/.test(target.text);
      if ((stream === 1 || stream === 2) && (isCopy ? !/^[12]?-?$/.test(target.text) : node.operator === "<"))
        line.untold(target.text, "/dev/stdout or /dev/stderr may then be a file that was only read");
      if (node.type === "HereString" || isCopy) continue;
      if (/^\/dev\/(?:tcp|udp)\//.test(target.text))
        throw new Refusal(`${quote(target.text)} opens a connection. Only http and https are allowed.`);
      if (node.operator[0] === "<") line.path("read", target, folders);
      if (node.operator.includes(">")) line.path("write", target, folders);
    }
    if (!isInput) return undefined;
    const [only, another] = targets;
    if (node.type === "HereString") return only && !only.untold && !another ? only.text : true;
    // rg searches the folder unless its input is a pipe or a plain file, and a name may be a folder's.
    return false;
  }
}

const NESTING = new Set<SyntaxNode["type"]>([
  "CommandExpansion",
  "ProcessSubstitution",
  "ArithmeticCommandExpansion",
  "ArithmeticExpansion",
  "ParameterExpansion",
  "ExtendedGlob",
  "BraceExpansion",
]);

const KEYWORDS = {
  For: "for",
  ArithmeticFor: "for",
  Select: "select",
  Function: "function",
  Coproc: "coproc",
  TestCommand: "[[",
  ArithmeticCommand: "((",
};

function checkParsed({ errors }: ParsedScript): void {
  if (errors?.[0]) throw new Refusal(`The command line can't be parsed as shell: ${quote(errors[0].message)}.`);
}
