import { publishReviewed } from "@/components/agents/queries";
import { OVERTAKEN_PROPOSAL, obstacleTo } from "@/components/agents/review/obstacle";
import { api } from "@/components/api/client";
import type { Proposal } from "@/lib/contracts/agents";
import type { Review } from "@/lib/contracts/reviews";

/** One agent's text, as it stood when it was read. */
export interface Candidate {
  source: string;
  /** Who wrote it, as a sentence. */
  origin?: string;
  obstacle(review: Review): string | undefined;
  publish(review: Review, message: string): Promise<unknown>;
  drop(): Promise<unknown>;
}

/** Texts that are reviewed together: drafts by their author, or proposals by the second person. */
export interface Batch {
  of: "draft" | "proposal";
  environment: string;
  agents: string[];
  read(agent: string, signal: AbortSignal): Promise<Candidate>;
}

export function draftBatch(environment: string, agents: string[]): Batch {
  async function read(agent: string, signal: AbortSignal): Promise<Candidate> {
    const params = { environment, agent };
    const { source, base_version, revision, updated_by } = await api("GET /api/v1/drafts/{environment}/{agent}", {
      params,
      signal,
    });
    return {
      source,
      origin: updated_by ? `Last edited by ${updated_by}` : undefined,
      obstacle: (review) => obstacleTo(review, agent, base_version),
      publish: (review, message) => publishReviewed({ review, message }),
      drop: () => api("DELETE /api/v1/drafts/{environment}/{agent}", { params, query: { revision } }),
    };
  }
  return { of: "draft", environment, agents, read };
}

/** Of several proposals for one agent only one can go live, so it takes the last. */
export function proposalBatch(environment: string, proposals: Proposal[]): Batch {
  const ids = new Map(proposals.map(({ agent, id }) => [agent, id]));
  async function read(agent: string, signal: AbortSignal): Promise<Candidate> {
    const params = { id: ids.get(agent) ?? "" };
    const { source, base_version, proposed_by, message } = await api("GET /api/v1/proposals/{id}", { params, signal });
    return {
      source,
      origin: `Proposed by ${proposed_by}${message ? `: ${message}` : ""}`,
      obstacle: (review) => (review.live_version === base_version ? undefined : OVERTAKEN_PROPOSAL),
      publish: () => api("POST /api/v1/proposals/{id}/publish", { params }),
      drop: () => api("DELETE /api/v1/proposals/{id}", { params }),
    };
  }
  return { of: "proposal", environment, agents: [...ids.keys()], read };
}
