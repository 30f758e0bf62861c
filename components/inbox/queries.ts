import { useInfiniteQuery, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import type { Sent } from "@/lib/contracts";

export type AnswerBody = Sent<"POST /api/v1/approvals/{id}/decision", "body">;

export function useApprovals(status: "pending" | "closed") {
  return useInfiniteQuery({
    queryKey: ["approvals", "list", status],
    queryFn: ({ pageParam }) => api("GET /api/v1/approvals", { query: { status, after: pageParam } }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next ?? undefined,
    select: ({ pages }) => pages.flatMap((page) => page.items),
  });
}

export function useApproval(id: string) {
  return useQuery({
    queryKey: ["approvals", "one", id],
    queryFn: () => api("GET /api/v1/approvals/{id}", { params: { id } }),
  });
}

export function useLowRiskCalls() {
  return useQuery({ queryKey: ["events", "low-risk"], queryFn: () => api("GET /api/v1/approvals/low-risk") });
}

export function useAnswer(id: string) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (body: AnswerBody) => api("POST /api/v1/approvals/{id}/decision", { params: { id }, body }),
    onSuccess: (answered) => client.setQueryData(["approvals", "one", id], answered),
    onSettled: () => void client.invalidateQueries({ queryKey: ["approvals"] }),
  });
}
