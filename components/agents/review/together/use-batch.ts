import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api } from "@/components/api/client";
import { errorMessage } from "@/components/ui/callout";
import type { ReviewedDraft } from "./reviewed-drafts";

/** A browser has six connections to a server, and the rest of the page needs some. */
const AT_ONCE = 3;

async function inTurns<Item>(items: Item[], work: (item: Item) => Promise<void>): Promise<void> {
  const queue = items.values();
  const worker = async () => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
}

async function reviewDraft(environment: string, agent: string, signal: AbortSignal): Promise<ReviewedDraft> {
  const reviewed: ReviewedDraft = { agent };
  try {
    reviewed.draft = await api("GET /api/v1/drafts/{environment}/{agent}", { params: { environment, agent }, signal });
    const body = { source: reviewed.draft.source, environment };
    reviewed.review = await api("POST /api/v1/policies/review", { body, signal });
  } catch (error) {
    reviewed.error = error;
  }
  return reviewed;
}

/** Reviews these agents' drafts as they stand now. Later edits are no part of it, unless `agents` is replaced. */
export function useBatch(environment: string, agents: string[]) {
  const [drafts, setDrafts] = useState<ReviewedDraft[]>(() => agents.map((agent) => ({ agent })));
  const replace = (next: ReviewedDraft) =>
    setDrafts((all) => all.map((one) => (one.agent === next.agent ? next : one)));

  useEffect(() => {
    const leaving = new AbortController();
    inTurns(agents, async (agent) => {
      const reviewed = await reviewDraft(environment, agent, leaving.signal);
      if (!leaving.signal.aborted) replace(reviewed);
    });
    return () => leaving.abort();
  }, [environment, agents]);

  /** A draft that `act` is done with leaves the batch; one that it fails on stays, with the reason. Gives the number done. */
  const settle = useMutation({
    async mutationFn({ chosen, act }: { chosen: ReviewedDraft[]; act: (draft: ReviewedDraft) => unknown }) {
      let done = 0;
      await inTurns(chosen, async (draft) => {
        try {
          await act(draft);
          done++;
          setDrafts((all) => all.filter(({ agent }) => agent !== draft.agent));
        } catch (error) {
          replace({ ...draft, refusal: errorMessage(error) });
        }
      });
      return done;
    },
    meta: { topics: ["agents", "drafts"] },
  });

  return { drafts, settle };
}
