import type { Tier } from "@/lib/policy/decision";
import type { PatternTable } from "@/lib/policy/diff/pattern-logic";
import type { ListedTool } from "./tool-list";

/** Says what became of something at one place in one file. */
export type Remark = (message: string) => void;

/** `name` may hold a `*`. */
export interface ToolWish {
  readonly name: string;
  readonly tier: Tier;
  readonly remark: Remark;
}

export interface PatternWish {
  readonly table: PatternTable;
  readonly pattern: string;
  readonly tier: Tier;
  /** The tools that a grant was given to, where the source tells them apart. */
  readonly tools?: readonly string[];
  readonly remark: Remark;
}

/** What the files say, before it is weighed. A restriction in any file holds against a grant in any other. */
export class Gathered {
  readonly grants: ToolWish[] = [];
  readonly limits: ToolWish[] = [];
  readonly patterns: PatternWish[] = [];
  /** Restrictions that only a search of the whole command line can express. */
  readonly lineLimits: { matches: string; tier: Tier }[] = [];
  /** Tables in which whatever is not listed asks. */
  readonly asking = new Set<PatternTable>();
  /** The source denies whatever it would have asked about. */
  neverAsks = false;
  /** Lists that mean "these and no others". */
  readonly closedLists: { table: PatternTable; patterns: string[] }[] = [];
  /** The only tools, or skills, that an agent's definition gives it. */
  onlyTools: string[] | undefined;
  onlySkills: string[] | undefined;
  readonly listed = new Map<string, ListedTool>();
  readonly instructions: string[] = [];
  readonly skills = new Map<string, string>();
  agent: string | undefined;
  description: string | undefined;
  workspace: string | undefined;

  /** What a tier of the source's comes to. */
  settled(tier: Tier): Tier {
    return this.neverAsks && tier === "medium" ? "deny" : tier;
  }
}

/** One file's view of the import. */
export interface Reading {
  readonly gathered: Gathered;
  at(line?: number): Remark;
}
