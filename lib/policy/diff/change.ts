import type { DocumentPath } from "@/lib/policy/rule-path";

/** `mixed` may be wider: it is both, or nobody can tell. */
export type Direction = "wider" | "narrower" | "mixed" | "neutral";

export interface PolicyChange {
  readonly direction: Direction;
  readonly text: string;
  /** In the new document or, for something removed, in the old one. */
  readonly path: DocumentPath;
}

export type Changes = Generator<PolicyChange>;

export function mayWiden({ direction }: PolicyChange): boolean {
  return direction === "wider" || direction === "mixed";
}

export function directionOf(loosens: boolean, tightens: boolean): Direction {
  if (loosens) return tightens ? "mixed" : "wider";
  return tightens ? "narrower" : "neutral";
}

/** For a quantity of which more is looser. */
export function directionOfCeiling(before: number, after: number): Direction {
  return directionOf(after > before, after < before);
}

export function keysOf(before: object | undefined, after: object | undefined): string[] {
  return [...new Set([...Object.keys(after ?? {}), ...Object.keys(before ?? {})])];
}
