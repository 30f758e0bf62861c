import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import type { RuleFatigue } from "@/lib/contracts/approval-fatigue";

export function useFatigue(days: string) {
  return useQuery({
    // Not refreshed on each answer: it reads a month of them.
    queryKey: ["agents", "fatigue", days],
    queryFn: () => api("GET /api/v1/approvals/fatigue", { query: { days } }),
    placeholderData: keepPreviousData,
  });
}

export function useDraftLowerTier({ agent, environment, suggestion }: RuleFatigue) {
  return useMutation({
    async mutationFn() {
      const draft = await api("GET /api/v1/drafts/{environment}/{agent}", { params: { environment, agent } });
      // The edits name places in the live version, and would hit other rules in any other text.
      if (draft.changed || draft.live_version !== suggestion?.version) {
        throw new Error(
          `The policy of ${agent} has other edits. Publish or discard them first, or lower the rule there.`,
        );
      }
      const drafts = [{ agent, revision: draft.revision, edits: suggestion.edits }];
      await api("POST /api/v1/drafts/edits", { body: { environment, drafts } });
    },
    meta: { topics: ["drafts"] },
  });
}
