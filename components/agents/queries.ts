import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import type { ReviewSoFar } from "@/lib/contracts/reviews";

export const useAgents = () => useQuery({ queryKey: ["agents", "list"], queryFn: () => api("GET /api/v1/agents") });

export const useDrafts = () => useQuery({ queryKey: ["drafts", "list"], queryFn: () => api("GET /api/v1/drafts") });

export const useDraftText = (params: { environment: string; agent: string }) =>
  useQuery({
    queryKey: ["drafts", "to review", params],
    queryFn: () => api("GET /api/v1/drafts/{environment}/{agent}", { params }),
    // What is under review must not change under the reader.
    staleTime: "static",
    gcTime: 0,
  });

export const useVersions = (name: string) =>
  useInfiniteQuery({
    queryKey: ["agents", "versions", name],
    queryFn: ({ pageParam }) =>
      api("GET /api/v1/agents/{name}/versions", { params: { name }, query: { after: pageParam, limit: 50 } }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
  });

export const readVersion = (name: string, version: number) =>
  api("GET /api/v1/agents/{name}/versions/{version}", { params: { name, version } });

export const useVersion = (name: string, version: number) =>
  useQuery({ queryKey: ["agents", "version", name, version], queryFn: () => readVersion(name, version) });

export const useRuntimes = (agent?: string) =>
  useQuery({
    queryKey: ["runtimes", "list", agent],
    queryFn: () => api("GET /api/v1/runtimes", { query: { agent } }),
    meta: { topics: ["agents"] },
    // A runtime falls silent without any event to say so.
    refetchInterval: 30_000,
  });

export const useBeginAgent = () =>
  useMutation({
    mutationFn: ({ source, ...params }: { environment: string; agent: string; source: string }) =>
      api("PUT /api/v1/drafts/{environment}/{agent}", { params, body: { source } }),
    meta: { topics: ["drafts"] },
  });

/** Publishes the very text that was reviewed. Where a second person is needed it proposes it, and there is no version. */
export async function publishReviewed({ review, message }: { review: ReviewSoFar; message: string }) {
  const { source, environment, live_version, second_person } = review;
  const body = { source, pin: false, environment, message, base_version: live_version };
  if (!second_person) return api("POST /api/v1/policies", { body });
  await api("POST /api/v1/proposals", { body });
  return { version: undefined };
}

export const usePublish = () => useMutation({ mutationFn: publishReviewed, meta: { topics: ["agents", "drafts"] } });

export const useProposals = () =>
  useQuery({ queryKey: ["agents", "proposals"], queryFn: () => api("GET /api/v1/proposals") });

export const useProposal = (id: string) =>
  useQuery({
    queryKey: ["agents", "proposal", id],
    queryFn: () => api("GET /api/v1/proposals/{id}", { params: { id } }),
    staleTime: "static",
  });

export const usePublishProposal = (id: string) =>
  useMutation({
    mutationFn: () => api("POST /api/v1/proposals/{id}/publish", { params: { id } }),
    meta: { topics: ["agents", "drafts"] },
  });

export const useDropProposal = (id: string) =>
  useMutation({
    mutationFn: () => api("DELETE /api/v1/proposals/{id}", { params: { id } }),
    meta: { topics: ["agents"] },
  });

/** Where an agent is live, by environment. */
export function useDeployments(agent: string) {
  return useAgents().data?.items.find(({ name }) => name === agent)?.live ?? [];
}
