import { type CallContext, type Decision, decisionAt, RANK, type Tier } from "./decision";
import type { Disk } from "./disk";
import type { Entry } from "./entry";
import type { Layer } from "./layer";
import type { Place } from "./paths/place";
import { Site } from "./paths/site";
import { quote, quoteCommand } from "./refusal";

export type FindingKind =
  | "tool"
  | "extra_argument"
  | "read"
  | "write"
  | "command"
  | "host"
  | "table_read"
  | "table_write"
  | "function"
  | "untold";

/** One thing that was judged, and what it got. */
export interface Finding extends Decision {
  readonly kind: FindingKind;
  /** The tool, argument, normalised path, simple command or host. */
  readonly subject: string;
  /** Everything inside the folder is read or written too. */
  readonly recursive?: boolean;
}

const DOING: Partial<Record<FindingKind, string>> = {
  read: "Reading",
  write: "Writing",
  command: "Running",
  host: "Contacting",
  table_read: "Reading the table",
  table_write: "Writing the table",
};

export const VERDICT_WORDS: Record<Tier, string> = {
  low: "is allowed",
  medium: "needs approval",
  high: "needs approval with a written justification",
  deny: "is denied",
};

/** The judging of one call: what it is judged against, and the strictest answer so far. */
export class Inquiry {
  decision: Decision | undefined = undefined;
  private rank = -1;
  private knownSite: Site | undefined = undefined;

  constructor(
    readonly layers: readonly Layer[],
    private readonly workspace: Place | undefined,
    readonly context: CallContext | undefined,
    readonly disk: Disk | undefined,
    readonly findings: Finding[] | undefined,
  ) {}

  get site(): Site {
    this.knownSite ??= new Site(this.workspace, this.context, this.disk);
    return this.knownSite;
  }

  /** Nothing more can change the answer, and nobody asked for the details. */
  get isSettled(): boolean {
    return this.rank === RANK.deny && this.findings === undefined;
  }

  /** Lets a caller skip wording an answer that nobody will see. */
  wants(entry: Entry | undefined): entry is Entry {
    return entry !== undefined && (entry.rank > this.rank || this.findings !== undefined);
  }

  add(kind: FindingKind, subject: string, decision: Decision, recursive = false): void {
    this.findings?.push(recursive ? { kind, subject, ...decision, recursive } : { kind, subject, ...decision });
    const rank = RANK[decision.tier];
    if (rank <= this.rank) return;
    this.rank = rank;
    this.decision = decision;
  }

  addEntry(kind: FindingKind, subject: string, entry: Entry, layer: Layer, recursive = false): void {
    const why =
      entry.pattern === undefined
        ? `nothing in ${layer.owner} grants it`
        : `it matches "${entry.pattern}" in ${layer.owner}`;
    const shown = kind === "command" ? quoteCommand(subject) : quote(subject);
    const reason = `${DOING[kind] ?? "Calling"} ${shown} ${VERDICT_WORDS[entry.tier]}: ${why}.`;
    this.add(kind, subject, decisionAt(entry.tier, reason, entry.rule), recursive);
  }

  /** What the text doesn't tell is at least medium. */
  addUntold(subject: string, why: string): void {
    if (this.rank >= RANK.medium && this.findings === undefined) return;
    this.add("untold", subject, decisionAt("medium", `${quoteCommand(subject)} needs approval: ${why}.`));
  }
}
