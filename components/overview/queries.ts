import { useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";

export function useOverview() {
  return useQuery({
    queryKey: ["events", "overview"],
    queryFn: () => api("GET /api/v1/overview"),
    meta: { topics: ["agents", "approvals", "runtimes"] },
    // A runtime that falls silent, or a call that grows a day old, sends no change.
    refetchInterval: 30_000,
  });
}

export function useRecentRequests(query: { agent?: string; limit: number }) {
  return useQuery({
    queryKey: ["events", "recent-requests", query],
    queryFn: () => api("GET /api/v1/requests", { query }),
  });
}

export function useRunSamples() {
  return useMutation({ mutationFn: () => api("POST /api/v1/samples"), meta: { topics: ["agents", "events"] } });
}
