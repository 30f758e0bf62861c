import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import type { Sent } from "@/lib/contracts";

export function useReviews(query: { status?: "pending" | "closed"; agent?: string; request_id?: string }) {
  return useInfiniteQuery({
    queryKey: ["reviews", "list", query],
    queryFn: ({ pageParam }) => api("GET /api/v1/reviews", { query: { ...query, after: pageParam, limit: 50 } }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next ?? undefined,
    select: ({ pages }) => pages.flatMap((page) => page.items),
  });
}

export function useReview(id: string) {
  return useQuery({
    queryKey: ["reviews", "one", id],
    queryFn: () => api("GET /api/v1/reviews/{id}", { params: { id } }),
  });
}

export function useDecide(id: string) {
  return useMutation({
    mutationFn: (body: Sent<"POST /api/v1/reviews/{id}/decision", "body">) =>
      api("POST /api/v1/reviews/{id}/decision", { params: { id }, body }),
    meta: { topics: ["reviews"] },
  });
}

export function useRollbacks(request_id: string) {
  return useQuery({
    queryKey: ["reviews", "rollbacks", request_id],
    queryFn: () => api("GET /api/v1/requests/{request_id}/rollbacks", { params: { request_id } }),
    // A rollback on the runtime's own machine shows only in the log.
    meta: { topics: ["events"] },
  });
}

export function useAskRollback(request_id: string) {
  return useMutation({
    mutationFn: (body: Sent<"POST /api/v1/requests/{request_id}/rollbacks", "body">) =>
      api("POST /api/v1/requests/{request_id}/rollbacks", { params: { request_id }, body }),
    meta: { topics: ["reviews"] },
  });
}
