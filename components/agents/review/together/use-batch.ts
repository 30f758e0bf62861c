import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { api } from "@/components/api/client";
import { errorMessage } from "@/components/ui/callout";
import { compareNames } from "@/lib/contracts/compare-names";
import type { Batch } from "./batches";
import type { ReviewedDraft } from "./reviewed-drafts";

/** A browser has six connections to a server, and the rest of the page needs some. */
const AT_ONCE = 3;
const DRAW_EVERY_MS = 500;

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

/** Drawing the list at each of hundreds of answers costs as much as the work itself, so they are gathered. */
function useDraftList(agents: string[]) {
  const [drafts, setDrafts] = useState<ReviewedDraft[]>(() => agents.map((agent) => ({ agent })));
  const gathered = useRef(new Map<string, ReviewedDraft[]>());

  function draw() {
    const news = gathered.current;
    gathered.current = new Map();
    if (news.size > 0) setDrafts((all) => all.flatMap((draft) => news.get(draft.agent) ?? draft));
  }

  function replace(agent: string, by: [ReviewedDraft] | []) {
    if (gathered.current.size === 0) setTimeout(draw, DRAW_EVERY_MS);
    gathered.current.set(agent, by);
  }

  return { drafts, replace, draw };
}

/** Reviews the texts as they stand now. Later edits are no part of it. */
export function useBatch(given: Batch) {
  const [batch] = useState(() => ({ ...given, agents: given.agents.toSorted(compareNames) }));
  const { drafts, replace, draw } = useDraftList(batch.agents);

  useEffect(() => {
    const leaving = new AbortController();
    inTurns(batch.agents, async (agent) => {
      const reviewed = await reviewDraft(batch, agent, leaving.signal);
      if (!leaving.signal.aborted) replace(agent, [reviewed]);
    }).then(draw);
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
          replace(draft.agent, []);
        } catch (error) {
          replace(draft.agent, [{ ...draft, refusal: errorMessage(error) }]);
        }
      });
      draw();
      return done;
    },
    meta: { topics: ["agents", "drafts"] },
  });

  return { drafts, settle };
}
