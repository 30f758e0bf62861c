import { useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/viewer";
import type { Viewer } from "@/lib/contracts/access";

export function useViewerQuery(initialData: Viewer | undefined) {
  return useQuery({ queryKey: ["access", "me"], queryFn: () => api("GET /api/v1/me"), initialData });
}

export function usePendingCount(): number {
  const { data } = useQuery({
    queryKey: ["approvals", "pending-count"],
    queryFn: () => api("GET /api/v1/overview"),
    enabled: useCan("approvals.read"),
  });
  return data ? data.pending.medium + data.pending.high : 0;
}

export function useAgentNames(): string[] {
  const { data } = useQuery({
    queryKey: ["agents", "names"],
    queryFn: () => api("GET /api/v1/agents"),
    enabled: useCan("agents.read"),
  });
  return data?.items.map(({ name }) => name) ?? [];
}
