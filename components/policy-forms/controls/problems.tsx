"use client";

import { createContext, use } from "react";
import { Badge } from "@/components/ui/badge";
import { plural } from "@/components/ui/format";
import type { PolicyProblem } from "@/lib/policy/reading/problems";
import { type DocumentPath, formatPath } from "@/lib/policy/rule-path";

export const Problems = createContext<readonly PolicyProblem[]>([]);

function isUnder({ path }: PolicyProblem, at: DocumentPath): boolean {
  return at.every((key, index) => key === path[index]);
}

/** The first problem at this place or, unless `exactly`, beneath it. */
export function useProblem(at: DocumentPath, { exactly = false } = {}): string | undefined {
  const problem = use(Problems).find((one) => isUnder(one, at) && (!exactly || one.path.length === at.length));
  if (!problem) return undefined;
  // Beside its field, a message needn't say where in the YAML that is.
  const place = `${formatPath(at)} `;
  const message = problem.message.startsWith(place) ? `This ${problem.message.slice(place.length)}` : problem.message;
  return message === "This is missing." ? "This is required." : [message, problem.remedy].filter(Boolean).join(" ");
}

export function ProblemText({ children }: { children: string | undefined }) {
  if (!children) return null;
  return (
    <p role="alert" className="wrap-anywhere text-deny text-xs">
      {children}
    </p>
  );
}

export function ProblemCount({ under }: { under: DocumentPath[] }) {
  const { length } = use(Problems).filter((problem) => under.some((at) => isUnder(problem, at)));
  return length > 0 && <Badge tone="danger">{plural(length, "problem")}</Badge>;
}
