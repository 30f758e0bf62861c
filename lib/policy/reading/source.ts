import {
  Composer,
  CST,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  visit,
} from "yaml";
import { BOUNDS } from "@/lib/policy/bounds";
import { count, quote } from "@/lib/policy/refusal";
import type { DocumentPath } from "@/lib/policy/rule-path";
import type { PolicyProblem } from "./problems";

export interface Position {
  readonly line: number;
  readonly column: number;
}

const QUOTE_IT = "Put the value in quotes: YAML gives a leading *, &, !, @ or % and a colon their own meaning.";

const REMEDIES: Record<string, string> = {
  TAB_AS_INDENT: "Indent with spaces.",
  BAD_INDENT: "Line it up with its neighbours, and close every bracket.",
  BAD_ALIAS: QUOTE_IT,
  BAD_SCALAR_START: QUOTE_IT,
  TAG_RESOLVE_FAILED: QUOTE_IT,
  BLOCK_AS_IMPLICIT_KEY: "Check the indentation, and quote a value that holds a colon.",
  BAD_DQ_ESCAPE: "Use single quotes around text with backslashes.",
};

/** Keys, values, signs and line ends. Each costs the parser some 500 bytes. */
const MAX_TOKENS = 1_000_000;
const ODD_SPACE = /[\u00a0\u2000-\u200b\u202f\u3000]/;
const RETYPE = "Type ordinary spaces, as text copied from a page may hold others.";

/** What text from a page or a chat brings along, which YAML's own complaint wouldn't name. */
function leftOver(line: string): [message: string, remedy: string] | undefined {
  if (/^\s*```/.test(line)) return ["A Markdown fence is not part of YAML or JSON.", "Remove it, and the closing one."];
  if (/^\s*\/[/*]/.test(line)) return ["This is not a comment here.", "Start a comment with #."];
  return ODD_SPACE.test(line) ? ["This line holds a no-break or invisible space.", RETYPE] : undefined;
}

/** A policy's text, as YAML or as JSON (which YAML includes), with the place of each value in it. */
export class Source {
  readonly problems: PolicyProblem[] = [];
  readonly value: unknown;
  private readonly lines = new LineCounter();
  private readonly document: Document.Parsed | undefined;

  /** `noun` is what its problems call it. */
  constructor(
    written: string,
    private readonly noun: "policy" | "file" = "policy",
  ) {
    if (written.length > BOUNDS.documentCharacters) {
      const message = `The ${noun} is longer than ${count(BOUNDS.documentCharacters)} characters.`;
      this.problems.push({ message, remedy: "Split it up.", path: [] });
      return;
    }
    const text = written.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
    const tokens = this.tokensOf(text);
    if (tokens === undefined) return;
    // The library's own test for repeated keys compares every pair.
    const documents = [...sparing(new Composer({ uniqueKeys: false, merge: true, schema: "core" })).compose(tokens)];
    const [first, second] = documents.filter(
      ({ contents, errors }) => errors.length > 0 || (contents && !(isScalar(contents) && contents.value === null)),
    );
    this.document = first;
    if (!first)
      this.report(0, `The ${noun} is empty.`, noun === "file" ? "" : "Start with a line such as: agent: support");
    else if (second) this.report(second.range[0], "The text holds several documents.", "Keep one agent in each file.");
    else this.value = this.valueOf(first, text);
  }

  /** The place of the deepest part of the path that is written down. */
  locate(path: DocumentPath): Position | undefined {
    let node: unknown = this.document?.contents;
    let offset = isNode(node) ? node.range?.[0] : undefined;
    for (const key of path) {
      if (isAlias(node) && this.document) node = node.resolve(this.document);
      const pair = isMap(node) ? node.items.find((item) => keyOf(item.key) === String(key)) : undefined;
      const item = isSeq(node) ? node.items[Number(key)] : pair?.key;
      if (!isNode(item)) break;
      offset = item.range?.[0] ?? offset;
      node = pair ? pair.value : item;
    }
    return offset === undefined ? undefined : this.positionAt(offset);
  }

  /** Parses step by step, to stop as soon as the text is past a limit. */
  private tokensOf(text: string): CST.Token[] | undefined {
    const parser = new Parser(this.lines.addNewLine);
    this.lines.addNewLine(0);
    if (text.includes("\0"))
      return this.report(0, `The ${this.noun} holds a NUL character, which text never does.`, "Save it as UTF-8.");
    const tokens: CST.Token[] = [];
    let aliases = 0;
    let size = 0;
    let previous = "";
    for (const lexeme of new Lexer().lex(text)) {
      tokens.push(...parser.next(lexeme));
      if (tokens.length > BOUNDS.documentProblems && tokens.at(-1)?.type === "error") break;
      // A document costs as much as many other tokens.
      size +=
        lexeme === "---" || lexeme === "..." ? 100 : lexeme > " " && lexeme[0] !== " " ? 1 : Number(lexeme === "\n");
      if (size > MAX_TOKENS) {
        const message = `The ${this.noun} has more than ${count(MAX_TOKENS)} keys, values and signs.`;
        return this.report(parser.offset, message, "Split it up.");
      }
      // The stack also holds the document and the value being read.
      if (parser.stack.length > BOUNDS.documentDepth + 2) {
        return this.report(
          parser.offset,
          `The ${this.noun} nests more than ${BOUNDS.documentDepth} levels deep.`,
          "Flatten it.",
        );
      }
      if (lexeme[0] === "*" && previous !== CST.SCALAR && ++aliases > BOUNDS.documentAliases) {
        return this.report(
          parser.offset,
          `The ${this.noun} has more than ${count(BOUNDS.documentAliases)} aliases.`,
          "Write the values out.",
        );
      }
      previous = lexeme;
    }
    return [...tokens, ...parser.end()];
  }

  private valueOf(document: Document.Parsed, text: string): unknown {
    // One syntax error sets off others, so only the first is worth reading.
    const [error] = [...document.errors, ...document.warnings];
    if (error) {
      const [offset] = error.pos;
      const [line = ""] = text.slice(offset && text.lastIndexOf("\n", offset - 1) + 1).split("\n", 1);
      const worded = leftOver(line) ?? [`${error.message}.`, REMEDIES[error.code] ?? "Check the syntax here."];
      return this.report(offset, ...worded);
    }
    try {
      this.checkNodes(document);
      if (expandedSize(document.contents, new Map()) > MAX_TOKENS) throw new Error("its aliases repeat too much");
      return this.problems.length > 0 ? undefined : document.toJS({ maxAliasCount: 10_000 });
    } catch (cause) {
      const remedy = "Write the values out, with less nesting and fewer aliases.";
      return this.report(0, `The ${this.noun} can't be expanded: ${(cause as Error).message}.`, remedy);
    }
  }

  private checkNodes(document: Document.Parsed): void {
    const anchors = new Set<string>();
    visit(document, (_key, node) => {
      if (!isNode(node)) return;
      const offset = node.range?.[0] ?? 0;
      if (isAlias(node) && !anchors.has(node.source)) {
        this.report(offset, `${quote(`*${node.source}`)} is read as an alias, and has no anchor.`, QUOTE_IT);
      }
      if (!isAlias(node) && node.anchor) anchors.add(node.anchor);
      if (isScalar(node) && /^[-+]?\d+$/.test(node.source ?? "") && typeof node.value === "number") {
        if (!Number.isSafeInteger(node.value)) {
          this.report(offset, `${quote(node.source ?? "")} is too large to be an exact number.`, "Put it in quotes.");
        }
      }
      if (isMap(node)) this.checkKeys(node.items, offset);
    });
  }

  private checkKeys(pairs: readonly { key: unknown }[], mapOffset: number): void {
    const seen = new Set<string>();
    for (const { key } of pairs) {
      const name = keyOf(key);
      const offset = (isNode(key) ? key.range?.[0] : undefined) ?? mapOffset;
      if (name === undefined) this.report(offset, "A key must be plain text.", "Put it in quotes.");
      else if (ODD_SPACE.test(name[0] ?? "")) this.report(offset, "This key is indented with no-break spaces.", RETYPE);
      else if (seen.has(name)) this.report(offset, `The key ${quote(name)} is repeated.`, "Merge the two into one.");
      else seen.add(name);
    }
  }

  private report(offset: number, message: string, remedy: string): undefined {
    if (this.problems.length < BOUNDS.documentProblems)
      this.problems.push({ message, remedy, path: [], ...this.positionAt(offset) });
  }

  private positionAt(offset: number): Position {
    const { line, col } = this.lines.linePos(offset);
    return { line: Math.max(line, 1), column: Math.max(col, 1) };
  }
}

/** The library makes an Error, with its stack, for every fault in a text. Only the first is shown. */
function sparing(composer: Composer): Composer {
  const onError = Reflect.get(composer, "onError");
  let faults = 0;
  return Object.assign(composer, {
    onError: (...fault: unknown[]) => faults++ < BOUNDS.documentProblems && onError(...fault),
  });
}

/** The library's own guard counts aliases, but not how much each one merges. */
function expandedSize(node: unknown, anchors: Map<string, number>): number {
  if (isAlias(node)) return anchors.get(node.source) ?? 1;
  if (isPair(node)) return expandedSize(node.key, anchors) + expandedSize(node.value, anchors);
  let size = 1;
  if (isCollection(node)) for (const item of node.items) size += expandedSize(item, anchors);
  if (isNode(node) && !isAlias(node) && node.anchor) anchors.set(node.anchor, size);
  return size;
}

function keyOf(key: unknown): string | undefined {
  return isScalar(key) ? String(key.value) : undefined;
}

/** To look up many paths in one text, keep a `Source`. */
export function locate(source: string, path: DocumentPath): Position | undefined {
  return new Source(source).locate(path);
}
