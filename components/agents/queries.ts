import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import type { Sent } from "@/lib/contracts";

export const useAgents = () => useQuery({ queryKey: ["agents", "list"], queryFn: () => api("GET /api/v1/agents") });

export const useDrafts = () => useQuery({ queryKey: ["drafts", "list"], queryFn: () => api("GET /api/v1/drafts") });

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

export const usePublish = () =>
  useMutation({
    mutationFn: (body: Sent<"POST /api/v1/policies", "body">) => api("POST /api/v1/policies", { body }),
    meta: { topics: ["agents", "drafts"] },
  });

export const useProposals = () =>
  useQuery({ queryKey: ["agents", "proposals"], queryFn: () => api("GET /api/v1/proposals") });

export const useProposal = (id: string) =>
  useQuery({
    queryKey: ["agents", "proposal", id],
    queryFn: () => api("GET /api/v1/proposals/{id}", { params: { id } }),
    staleTime: "static",
  });

export const usePropose = () =>
  useMutation({
    mutationFn: (body: Sent<"POST /api/v1/proposals", "body">) => api("POST /api/v1/proposals", { body }),
    meta: { topics: ["agents"] },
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
