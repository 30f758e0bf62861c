import { parseCommandPattern, programName } from "@/lib/policy/commands/pattern";
import { SHELLS } from "@/lib/policy/commands/wrappers";
import { isStricter } from "@/lib/policy/decision";
import { PATTERN_TABLES, patternLogic } from "@/lib/policy/diff/pattern-logic";
import { patternsOf } from "@/lib/policy/diff/tables";
import { quote } from "@/lib/policy/refusal";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import { type Findings, warning } from "./finding";

/** Patterns are compared in pairs, so only this many of a table's strictest are compared against. */
const COMPARED_PATTERNS = 500;

export function* tableFindings(document: PolicyDocument): Findings {
  for (const name of PATTERN_TABLES) {
    const { covers } = patternLogic(name);
    const entries = patternsOf(document[name]);
    const restrictions = [
      ...entries.filter(({ tier }) => tier !== "low").map((entry) => ({ ...entry, table: name })),
      ...(name === "write" ? patternsOf({ deny: document.read?.deny }) : []).map((entry) => ({
        ...entry,
        table: "read",
      })),
    ].slice(-COMPARED_PATTERNS);
    for (const { pattern, tier, index } of entries) {
      const path = [name, tier, index];
      const stricter = restrictions.find((other) => isStricter(other.tier, tier) && covers(other.pattern, pattern));
      if (stricter) {
        const message = `${quote(pattern)} under ${name}.${tier} never decides, as ${quote(stricter.pattern)} under ${stricter.table}.${stricter.tier} matches too.`;
        yield warning(
          "never-matches",
          path,
          message,
          "The strictest pattern wins: narrow the stricter one, or remove this.",
        );
      } else if (name === "commands" && tier === "low" && runsAnything(pattern)) {
        const message = `${quote(pattern)} lets the agent run any code with no approval, past the file and host rules.`;
        yield warning(
          "whole-interpreter",
          path,
          message,
          "Name the scripts or subcommands that it needs, or move this to medium.",
        );
      }
    }
  }
}

const INTERPRETER =
  /^(?:(?:python|pypy|ruby|perl|php|lua)[\d.]*|node|nodejs|deno|bun|tsx|ts-node|rscript|osascript|pwsh|powershell|cmd|fish|csh|tcsh|npx|bunx|uvx|pipx|uv|npm|pnpm|yarn|docker)$/;
const RUNS_THE_REST = /^(?:-[cemp]|--eval|-command|\/c|eval|exec|dlx|x|-y|--yes)$/i;

export function runsAnything(text: string): boolean {
  const { variables, words, isOpen } = parseCommandPattern(text);
  const [program, ...rest] = words;
  if (program === undefined) return variables.length === 0;
  if (program.text === "*") return true;
  const name = programName(program.text).replace(/\*$/, "");
  const fixed = rest.filter((word) => word.text !== "*").map((word) => word.text);
  if (!isOpen && fixed.length === rest.length) return false;
  // What a shell is given with -c is judged by itself; a script that it is given is not.
  if (SHELLS.has(name)) return fixed.length === 0;
  if (!INTERPRETER.test(name)) return false;
  return fixed.every(
    (word) => RUNS_THE_REST.test(word) || (word === "run" && /^(?:uv|deno|bun|pipx|docker)$/.test(name)),
  );
}
