import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api } from "@/components/api/client";
import { errorMessage } from "@/components/ui/callout";
import { compareNames } from "@/components/ui/search";
import type { Batch } from "./batches";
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

async function reviewDraft(
  { of, environment, read }: Batch,
  agent: string,
  signal: AbortSignal,
): Promise<ReviewedDraft> {
  const reviewed: ReviewedDraft = { agent };
  try {
    reviewed.candidate = await read(agent, signal);
    // A proposal goes live as it stands, so the catalogue must add nothing to it.
    const body = { source: reviewed.candidate.source, environment, pin: of === "draft" };
    reviewed.review = await api("POST /api/v1/policies/review", { body, signal });
  } catch (error) {
    reviewed.error = error;
  }
  return reviewed;
}

/** Reviews the texts as they stand now. Later edits are no part of it. */
export function useBatch(given: Batch) {
  const [batch] = useState(() => ({ ...given, agents: given.agents.toSorted(compareNames) }));
  const [drafts, setDrafts] = useState<ReviewedDraft[]>(() => batch.agents.map((agent) => ({ agent })));
  const replace = (next: ReviewedDraft) =>
    setDrafts((all) => all.map((one) => (one.agent === next.agent ? next : one)));

  useEffect(() => {
    const leaving = new AbortController();
    inTurns(batch.agents, async (agent) => {
      const reviewed = await reviewDraft(batch, agent, leaving.signal);
      if (!leaving.signal.aborted) replace(reviewed);
    });
    return () => leaving.abort();
  }, [batch]);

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
