import type { SharedChange } from "@/components/agents/review/changes";
import { errorMessage } from "@/components/ui/callout";
import { plural } from "@/components/ui/format";
import type { Review } from "@/lib/contracts/reviews";
import type { Candidate } from "./batches";

/** It has neither `review` nor `error` while it waits its turn. */
export interface ReviewedDraft {
  agent: string;
  candidate?: Candidate;
  review?: Review;
  error?: unknown;
  /** Why the server refused to publish or discard it. */
  refusal?: string;
}

export const isWaiting = ({ review, error }: ReviewedDraft) => !review && !error;

export function whyBlocked({ candidate, review, error, refusal }: ReviewedDraft): string | undefined {
  if (error) return errorMessage(error);
  if (!review) return undefined;
  const { length: failing } = review.tests.failures;
  if (failing > 0) return `${plural(failing, "test fails", "tests fail")}.`;
  return candidate?.obstacle(review) ?? refusal;
}

/** Those that can't be published come first, then those that let a drill through. */
export function worstFirst(drafts: ReviewedDraft[]): ReviewedDraft[] {
  const concern = (draft: ReviewedDraft) =>
    whyBlocked(draft) ? 2 : draft.review?.drills.open.some((drill) => drill.is_new) ? 1 : 0;
  return drafts.toSorted((a, b) => concern(b) - concern(a));
}

export const readyReviews = (drafts: ReviewedDraft[]): Review[] =>
  drafts.flatMap((draft) => (draft.review && !whyBlocked(draft) ? [draft.review] : []));

/** Each distinct change once. The rarest come first, since they are what a bulk edit would hide. */
export function sharedChanges(reviews: Pick<Review, "agent" | "changes">[]): SharedChange[] {
  const shared = new Map<string, Required<SharedChange>>();
  for (const { agent, changes } of reviews) {
    for (const change of changes) {
      const key = `${change.direction} ${change.text}`;
      const { agents } = shared.get(key) ?? { agents: [] as string[] };
      if (agents.at(-1) !== agent) agents.push(agent);
      shared.set(key, { ...change, agents });
    }
  }
  return [...shared.values()].sort((a, b) => a.agents.length - b.agents.length);
}
