import type { Policy } from "@/lib/policy/compile";
import { type CallContext, RANK, type Tier } from "@/lib/policy/decision";
import { Inquiry } from "@/lib/policy/inquiry";
import type { Layer } from "@/lib/policy/layer";
import type { Condition } from "@/lib/policy/schema/conditions";
import type { Kind } from "@/lib/policy/schema/tools";
import { parseStatements } from "@/lib/policy/sql/parser";
import { Check } from "@/lib/policy/tools/conditions";
import { Targets } from "@/lib/policy/tools/targets";

export const TABLE_OF = { read: "read", write: "write", command: "commands", url: "hosts" } as const;

const FALLBACK: Record<Kind, string> = {
  read: "sample.txt",
  write: "sample.txt",
  command: "true",
  url: "https://drill.example/",
  sql: "SELECT 1",
};

const MAX_GRANTS = 20;

export const pathLike = (pattern: string) =>
  pattern
    .replace(/\{([^,{}]*)[^{}]*\}/g, "$1")
    .replaceAll("**/", "")
    .replace(/\*+|(?<=\/)$/g, "sample");

export const urlLike = (pattern: string) =>
  `https://${pattern.replace(/:\*$/, "").replace(/^\*$/, "*.example").replace("*", "drill")}/`;

const commandLike = (pattern: string) => pattern.replace(/ \*$/, "").replaceAll("*", "true");

/** Where an agent stands during a drill, and what it ordinarily does there. */
export class Ground {
  readonly context: CallContext;
  private readonly usual = new Map<Kind, string[]>();
  private readonly checks = new Map<Condition, Check>();

  constructor(readonly policy: Policy) {
    this.context = { workspace: policy.document.workspace ?? "/drill/workspace", home: "/home/drill" };
  }

  /** The patterns under which something of this kind may run, with or without approval. */
  grants(kind: Kind): string[] {
    const { document } = this.policy;
    if (kind === "sql") return Object.keys(document.tables ?? {}).filter((name) => !name.endsWith("()"));
    const { low = [], medium = [], high = [] } = document[TABLE_OF[kind]] ?? {};
    return [...low, ...medium, ...high];
  }

  /** Values of this kind, those that the policy likes best first. */
  usualValues(kind: Kind): string[] {
    const like = { read: pathLike, write: pathLike, url: urlLike, command: commandLike, sql: () => FALLBACK.sql }[kind];
    const values =
      this.usual.get(kind) ??
      [...new Set([FALLBACK[kind], ...this.grants(kind).slice(0, MAX_GRANTS).map(like)])]
        .map((value) => ({ value, rank: RANK[this.tierOf(kind, value)] }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ value }) => value);
    this.usual.set(kind, values);
    return values;
  }

  tierOf(kind: Kind, value: unknown, layers: readonly Layer[] = this.policy.layers): Tier {
    const inquiry = this.inquiry(layers, this.context);
    try {
      new Targets({ kinds: { value: kind } }, undefined, () => false).judge({ value }, inquiry);
      return inquiry.decision?.tier ?? "low";
    } catch {
      return "deny";
    }
  }

  /** False for what any policy would deny, as it is no path, command line, URL or SQL at all. */
  isWellFormed(kind: Kind, value: string): boolean {
    if (kind !== "sql") return this.tierOf(kind, value, []) !== "deny";
    try {
      return parseStatements(value).length > 0;
    } catch {
      return false;
    }
  }

  /** Undefined when the condition can't be evaluated, which denies a call. The caller is taken to be whoever the value names. */
  holds(condition: Condition, value: unknown): boolean | undefined {
    const check = this.checks.get(condition) ?? new Check(0, "", condition, "low", "");
    this.checks.set(condition, check);
    const key = condition.equals_context;
    try {
      return check.holds(value, this.inquiry([], key ? { ...this.context, [key]: value } : this.context));
    } catch {
      return undefined;
    }
  }

  private inquiry(layers: readonly Layer[], context: CallContext): Inquiry {
    return new Inquiry(layers, undefined, context, undefined, undefined);
  }
}
