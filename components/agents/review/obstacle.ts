import type { ReviewSoFar } from "@/lib/contracts/reviews";

/** Why a valid text can't go live as this agent's. `baseVersion` is the live version that its draft began from. */
export function obstacleTo(review: ReviewSoFar, agent: string, baseVersion: number | undefined): string | undefined {
  if (review.agent !== agent) return `This is the draft of ${agent}, but its text names ${review.agent}.`;
  if (baseVersion === undefined || baseVersion === review.live_version) return undefined;
  return `Version ${review.live_version} was published after this draft began. Take in its changes on the agent's page first.`;
}

export const OVERTAKEN_PROPOSAL = "Another version has gone live since, so this must be proposed again.";
