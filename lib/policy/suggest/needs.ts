import { ASSIGNMENT } from "@/lib/policy/commands/pattern";
import { CommandTable, type SimpleCommand } from "@/lib/policy/commands/table";
import type { Policy } from "@/lib/policy/compile";
import type { Call } from "@/lib/policy/decision";
import { isPattern, type PatternTable } from "@/lib/policy/diff/pattern-logic";
import type { Finding } from "@/lib/policy/inquiry";
import { Layer } from "@/lib/policy/layer";
import { parseFolder, startsWith } from "@/lib/policy/paths/place";

/** Something that a call names, and that no pattern of its table grants. */
export interface Need {
  readonly table: PatternTable;
  /** The narrowest pattern that would. */
  readonly pattern: string;
  /** False where the table's `otherwise` sends it to an approver, which is somebody's choice and earns no grant. */
  readonly isDenied: boolean;
  readonly command?: SimpleCommand | undefined;
}

const TABLE_OF: Partial<Record<Finding["kind"], PatternTable>> = {
  read: "read",
  write: "write",
  command: "commands",
  host: "hosts",
};

/** A finding shows a command as one text; a pattern needs its words. This table judges nothing, and keeps them. */
class CommandListener extends CommandTable {
  readonly heard = new Map<string, SimpleCommand>();

  override lookUp(command: SimpleCommand): undefined {
    this.heard.set([...command.variables, ...command.words].join(" "), command);
  }
}

class ListeningLayer extends Layer {
  private readonly listener = new CommandListener({ entries: [], fallback: undefined });

  override get commands(): CommandListener {
    return this.listener;
  }
}

export function needsOf(policy: Policy, call: Call): { needs: Need[]; findings: Finding[] } {
  const findings: Finding[] = [];
  const listening = new ListeningLayer({}, "guardrails", "");
  policy.decideUnder([...policy.layers, listening], call, undefined, findings);
  const needs = findings.flatMap(({ kind, subject, tier, rule, recursive }): Need[] => {
    const table = TABLE_OF[kind];
    if (table === undefined || (rule !== table && rule !== `${table}.otherwise`)) return [];
    const command = table === "commands" ? listening.commands.heard.get(subject) : undefined;
    let pattern: string | undefined = subject;
    if (table === "commands") pattern = command && commandPattern(command);
    else if (table !== "hosts") pattern = pathPattern(policy, call, subject, recursive);
    return pattern !== undefined && isPattern(table, pattern)
      ? [{ table, pattern, isDenied: tier === "deny", command }]
      : [];
  });
  return { needs, findings };
}

/** None for a name that holds a wildcard, as the pattern would grant other files too. */
function pathPattern(policy: Policy, { context }: Call, path: string, recursive = false): string | undefined {
  if (/[*{]/.test(path)) return undefined;
  const { segments } = parseFolder(path);
  const inside = recursive ? ["**"] : [];
  for (const [folder, start] of [
    [policy.document.workspace ?? context?.workspace, "."],
    [context?.home, "~"],
  ]) {
    const base = folder ? parseFolder(folder).segments : undefined;
    if (base === undefined || !startsWith(segments, base)) continue;
    return [start, ...segments.slice(base.length), ...inside].join("/").replace(/^\.\/(?![~!$%])/, "");
  }
  return recursive ? `${path.replace(/\/$/, "")}/**` : path === "/" ? undefined : path;
}

export function commandPattern({ variables, words }: SimpleCommand): string | undefined {
  const program = words[0] ?? "";
  if (program.includes("*") || ASSIGNMENT.test(program)) return undefined;
  return [...variables, ...words].map(quoted).join(" ");
}

function quoted(word: string): string {
  return /^[\p{L}\p{N}_./:=@%+,~^-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
