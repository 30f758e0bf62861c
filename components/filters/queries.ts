import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { studioPath } from "@/components/agents/paths";
import type { Place } from "@/components/agents/place";
import { api } from "@/components/api/client";
import type { FilterSummary } from "@/lib/contracts/filters";

export type FilterName = Pick<FilterSummary, "direction" | "filter">;

export const useFilteredAgents = () =>
  useQuery({
    queryKey: ["events", "filters"],
    queryFn: () => api("GET /api/v1/filters"),
    meta: { topics: ["agents"] },
  });

export const useFilterReview = (params: Place, query: Partial<FilterName>) =>
  useQuery({
    queryKey: ["events", "filters", params, query],
    queryFn: () => api("GET /api/v1/filters/{environment}/{agent}", { params, query }),
    placeholderData: keepPreviousData,
    meta: { topics: ["agents"] },
  });

export const useMarkHit = (id: string) =>
  useMutation({
    mutationFn: (false_alarm: boolean) =>
      api("PUT /api/v1/filters/hits/{id}", { params: { id }, body: { false_alarm } }),
    meta: { topics: ["events"] },
  });

/** A change to a filter is a change to the policy, so it goes into the draft and on to its review. */
export function useFilterEdit({ agent, environment }: Place) {
  const router = useRouter();
  return useMutation({
    mutationFn: (edit: { op: "set" | "append"; path: string[]; value: unknown }) =>
      api("POST /api/v1/drafts/edits", { body: { environment, drafts: [{ agent, edits: [edit] }] } }),
    onSuccess: () => router.push(studioPath(agent, { env: environment, review: "draft" })),
    meta: { topics: ["drafts"] },
  });
}
