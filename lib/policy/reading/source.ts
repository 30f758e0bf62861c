import {
  Composer,
  CST,
  type Document,
  isAlias,
  isMap,
  isNode,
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

/** A policy's text, as YAML or as JSON (which YAML includes), with the place of each value in it. */
export class Source {
  readonly problems: PolicyProblem[] = [];
  readonly value: unknown;
  private readonly lines = new LineCounter();
  private readonly document: Document.Parsed | undefined;

  constructor(text: string) {
    if (text.length > BOUNDS.documentCharacters) {
      const message = `The policy is longer than ${count(BOUNDS.documentCharacters)} characters.`;
      this.problems.push({ message, remedy: "Split it into several agents.", path: [] });
      return;
    }
    const tokens = this.tokensOf(text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"));
    if (tokens === undefined) return;
    // The library's own test for repeated keys compares every pair.
    const documents = [...new Composer({ uniqueKeys: false, merge: true, schema: "core" }).compose(tokens)];
    const [first, second] = documents.filter(
      ({ contents, errors }) => errors.length > 0 || (contents && !(isScalar(contents) && contents.value === null)),
    );
    this.document = first;
    if (!first) this.report(0, "The policy is empty.", "Start with a line such as: agent: support");
    else if (second) this.report(second.range[0], "The text holds several documents.", "Keep one agent in each file.");
    else this.value = this.valueOf(first);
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
    const tokens: CST.Token[] = [];
    let aliases = 0;
    let previous = "";
    for (const lexeme of new Lexer().lex(text)) {
      tokens.push(...parser.next(lexeme));
      // The stack also holds the document and the value being read.
      if (parser.stack.length > BOUNDS.documentDepth + 2) {
        return this.report(
          parser.offset,
          `The policy nests more than ${BOUNDS.documentDepth} levels deep.`,
          "Flatten it.",
        );
      }
      if (lexeme[0] === "*" && previous !== CST.SCALAR && ++aliases > BOUNDS.documentAliases) {
        return this.report(
          parser.offset,
          `The policy has more than ${count(BOUNDS.documentAliases)} aliases.`,
          "Write the values out.",
        );
      }
      previous = lexeme;
    }
    return [...tokens, ...parser.end()];
  }

  private valueOf(document: Document.Parsed): unknown {
    // One syntax error sets off others, so only the first is worth reading.
    const [error] = [...document.errors, ...document.warnings];
    if (error) return this.report(error.pos[0], `${error.message}.`, REMEDIES[error.code] ?? "Check the syntax here.");
    try {
      this.checkNodes(document);
      return this.problems.length > 0 ? undefined : document.toJS({ maxAliasCount: 10_000 });
    } catch (cause) {
      const remedy = "Write the values out, with less nesting and fewer aliases.";
      return this.report(0, `The policy can't be expanded: ${(cause as Error).message}.`, remedy);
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
      else if (seen.has(name)) this.report(offset, `The key ${quote(name)} is repeated.`, "Merge the two into one.");
      else seen.add(name);
    }
  }

  private report(offset: number, message: string, remedy: string): undefined {
    this.problems.push({ message, remedy, path: [], ...this.positionAt(offset) });
  }

  private positionAt(offset: number): Position {
    const { line, col } = this.lines.linePos(offset);
    return { line: Math.max(line, 1), column: Math.max(col, 1) };
  }
}

function keyOf(key: unknown): string | undefined {
  return isScalar(key) ? String(key.value) : undefined;
}

/** To look up many paths in one text, keep a `Source`. */
export function locate(source: string, path: DocumentPath): Position | undefined {
  return new Source(source).locate(path);
}
