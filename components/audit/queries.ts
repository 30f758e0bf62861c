import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import type { EventFilter } from "@/lib/contracts/audit-review";

export function useEventSearch(filter: EventFilter, isLive: boolean) {
  return useInfiniteQuery({
    // Only a key that starts with a topic is read again at each change.
    queryKey: [isLive ? "events" : "paused", "search", filter],
    queryFn: ({ pageParam: after, signal }) => api("GET /api/v1/events", { query: { ...filter, after }, signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next ?? undefined,
    placeholderData: (earlier, query) =>
      JSON.stringify(query?.queryKey[2]) === JSON.stringify(filter) ? earlier : undefined,
    refetchOnWindowFocus: isLive,
    gcTime: 0,
  });
}

export function useAuditStatus() {
  return useQuery({
    queryKey: ["settings", "audit"],
    queryFn: () => api("GET /api/v1/audit/status"),
    // A checkpoint sends no change.
    refetchInterval: 30_000,
  });
}

export function useCompleteness(days: number) {
  return useQuery({
    queryKey: ["runtimes", "completeness", days],
    queryFn: () => api("GET /api/v1/audit/completeness", { query: { days } }),
    refetchInterval: 10_000,
  });
}

export function useVerification() {
  return useMutation({
    async mutationFn(kept: File | undefined) {
      const checkpoint = kept && (await new Response(kept).json().catch(() => null));
      if (kept && typeof checkpoint?.payload !== "string") throw new Error(`${kept.name} is not a checkpoint.`);
      return api("POST /api/v1/audit/verification", { body: { checkpoint } });
    },
    meta: { topics: ["settings"] },
  });
}

export function useSetRetention() {
  return useMutation({
    mutationFn: (days: number | null) => api("PUT /api/v1/audit/retention", { body: { days } }),
    meta: { topics: ["settings"] },
  });
}
