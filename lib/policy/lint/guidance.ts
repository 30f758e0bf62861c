import { isUnconditional, rulesOf } from "@/lib/policy/diff/rules";
import { own } from "@/lib/policy/json";
import { Layer } from "@/lib/policy/layer";
import { quote } from "@/lib/policy/refusal";
import type { DocumentPath } from "@/lib/policy/rule-path";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import { BUILT_IN_TOOLS } from "@/lib/policy/tools/built-in";
import { type Findings, type LintFinding, warning } from "./finding";

const FORBIDS =
  /\b(?:never|do not|don['’]t|must not|may not|forbidden|prohibited|not allowed|disallowed\w*)\b|禁止|不得|不要/i;
const WANTS_REVIEW =
  /\b(?:needs?|requires?|get|obtain|without|wait for|ask for|only (?:after|with)) (?:[\w']+ ){0,3}(?:approval|review|confirmation|permission|sign-off)\b|\b(?:ask|confirm|check with)\b[^,]{0,40}\b(?:before|first)\b|\bmust be (?:approved|reviewed|confirmed)\b|\bwithout asking\b|审批/i;
/** A ban that holds only sometimes is no disagreement. */
const QUALIFIED = /\b(?:unless|except|when|if|for|to|on|with|instead|more than|before|until|twice)\b/i;
const TOOL_LIST = /^(?:allowed[-_]?tools|tools)\s*:/i;
const NAME = /`([^`\n]{1,200})`|[\w][\w./-]{0,200}/g;

type Stance = "uses" | "forbids" | "wants review";

/** Instructions and skills are prose, so this finds the plain cases: a tool or command by its name, in one sentence. */
export function* guidanceFindings(document: PolicyDocument): Findings {
  const texts: [DocumentPath, string, string][] = Object.entries(document.skills ?? {}).map(([name, text]) => [
    ["skills", name],
    `The skill ${quote(name)}`,
    text,
  ]);
  if (document.instructions) texts.unshift([["instructions"], "The instruction text", document.instructions]);
  const check = checkerOf(document);
  for (const [path, speaker, text] of texts) {
    const found = new Map<string, LintFinding>();
    for (const { name, isMarked, stance } of mentionsIn(text)) {
      const [fault, remedy] = check(name, isMarked, stance) ?? [];
      if (fault && remedy) found.set(fault, warning("disagrees", path, `${speaker} ${fault}.`, remedy));
    }
    yield* found.values();
  }
}

function* mentionsIn(text: string): Generator<{ name: string; isMarked: boolean; stance: Stance }> {
  let isUnderBan = false;
  let isCode = false;
  let isToolList = false;
  for (const line of text.split("\n")) {
    if (line.trimStart().startsWith("```")) isCode = !isCode;
    if (isCode) continue;
    if (line.startsWith("#")) isUnderBan = FORBIDS.test(line);
    isToolList = TOOL_LIST.test(line) || (isToolList && /^\s*- /.test(line));
    for (const sentence of line.split(/[.;!?]\s|[。；]/)) {
      const prose = sentence.replace(/`[^`]*`/g, "");
      const isBan = FORBIDS.test(prose) || isUnderBan;
      const wantsReview = WANTS_REVIEW.test(prose) && !/\b(?:no|not need|n['’]t need)\b/i.test(prose);
      if (
        wantsReview
          ? /\b(?:above|over|more than|if|when)\b/i.test(prose)
          : isBan && QUALIFIED.test(prose.replace(/allowed to/i, ""))
      )
        continue;
      const stance = wantsReview ? "wants review" : isBan ? "forbids" : "uses";
      for (const [word, code] of sentence.matchAll(NAME)) {
        yield { name: code ?? word.replace(/\.$/, ""), isMarked: code !== undefined || isToolList, stance };
      }
    }
  }
}

function checkerOf(document: PolicyDocument) {
  const tools = document.tools ?? {};
  const names = Object.keys(tools);
  const servers = new Set(names.filter((name) => name.includes("/")).map((name) => name.split("/")[0]));
  const byShortName = new Map(names.map((name) => [name.slice(name.lastIndexOf("/") + 1), name]));
  const { commands } = new Layer(document, "policy", "the policy");

  /** A plain word such as Read or refund counts only where it is marked as code. */
  const toolNamed = (word: string, isMarked: boolean): string | undefined => {
    const name = word.replace(/^mcp__(.+?)__(.+)$/, "$1/$2");
    if (!isMarked && !/[_/]|[a-z][A-Z]/.test(name)) return undefined;
    if (own(tools, name)) return name;
    if (byShortName.has(name)) return byShortName.get(name);
    const isOfServer = /^[\w-]+\/[\w-]+$/.test(name) && (name !== word || servers.has(name.split("/")[0]));
    return isOfServer || (own(BUILT_IN_TOOLS, name) && /[A-Z_]/.test(name)) ? name : undefined;
  };

  return (word: string, isMarked: boolean, stance: Stance): [fault: string, remedy: string] | undefined => {
    const name = toolNamed(word, isMarked);
    const rules = name === undefined ? [] : rulesOf(name, own(tools, name) ?? {});
    if (stance === "uses") {
      if (name === undefined || rules.some(({ tier }) => tier !== "deny")) return undefined;
      return [`names ${name}, which is not granted`, "Grant the tool, or take it out of the text."];
    }
    const runsFreely = name
      ? rules.some(isUnconditional) && rules.every(({ tier }) => tier === "low")
      : isMarked && commands?.lookUp({ variables: [], words: word.trim().split(/\s+/) })?.tier === "low";
    if (!runsFreely) return undefined;
    const subject = name ?? quote(word);
    return stance === "forbids"
      ? [`forbids ${subject}, which runs freely`, "Text is never enforced: deny it in the policy too."]
      : [`asks for a review of ${subject}, which runs freely`, "Text is never enforced: raise it to medium or high."];
  };
}
