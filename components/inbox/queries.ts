import { useInfiniteQuery, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { api } from "@/components/api/client";
import { toast } from "@/components/ui/toast";
import type { Answer, Sent } from "@/lib/contracts";
import type { Approval } from "@/lib/contracts/approvals";
import { mayHideOthers } from "./grouping";
import { LIST_QUERIES } from "./list-queries";

export type AnswerBody = Sent<"POST /api/v1/approvals/{id}/decision", "body">;

/** Nothing announces that an agent has stopped asking, or that its result has come. */
const RECHECK_MS = 15_000;

export type ApprovalPage = Answer<"GET /api/v1/approvals">;

/** What came with the page shows at once, and is read again like anything old. */
export function useApprovals(status: keyof typeof LIST_QUERIES, fromPage?: ApprovalPage) {
  const query = useInfiniteQuery({
    queryKey: ["approvals", "list", status],
    queryFn: ({ pageParam }) => api("GET /api/v1/approvals", { query: { ...LIST_QUERIES[status], after: pageParam } }),
    initialPageParam: undefined as string | undefined,
    initialData: fromPage && { pages: [fromPage], pageParams: [undefined] },
    initialDataUpdatedAt: 0,
    getNextPageParam: (page) => page.next ?? undefined,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    refetchInterval: RECHECK_MS,
  });
  const readsOn =
    status === "pending" && query.hasNextPage && !query.isFetching && !query.error && mayHideOthers(query.data);
  useEffect(() => {
    if (readsOn) query.fetchNextPage({ cancelRefetch: false });
  });
  return query;
}

export function useApproval(id: string, fromPage?: Approval) {
  return useQuery({
    queryKey: ["approvals", "one", id],
    queryFn: () => api("GET /api/v1/approvals/{id}", { params: { id } }),
    initialData: fromPage,
    initialDataUpdatedAt: 0,
    refetchInterval: ({ state }) => (state.data?.execution === "started" ? 2000 : RECHECK_MS),
  });
}

export function useBackground(id: string) {
  return useQuery({
    queryKey: ["approvals", "background", id],
    queryFn: () => api("GET /api/v1/approvals/{id}/background", { params: { id } }),
  });
}

export function useLowRiskCalls() {
  return useQuery({ queryKey: ["events", "low-risk"], queryFn: () => api("GET /api/v1/approvals/low-risk") });
}

export function useAnswer({ id, passkey }: Approval) {
  const client = useQueryClient();
  return useMutation({
    async mutationFn(body: AnswerBody) {
      // An edit can raise the call to a tier that needs a passkey.
      const maySign = body.decision === "approve" && (passkey || body.args !== undefined);
      const signature = maySign ? await signIfAsked(id, body) : undefined;
      return api("POST /api/v1/approvals/{id}/decision", { params: { id }, body: { ...body, signature } });
    },
    onSuccess(answered) {
      client.setQueryData(["approvals", "one", id], answered);
      toast.success(confirmation(answered));
    },
    onSettled: () => void client.invalidateQueries({ queryKey: ["approvals"] }),
  });
}

async function signIfAsked(id: string, { args, digest }: AnswerBody) {
  const preview = await api("POST /api/v1/approvals/{id}/preview", { params: { id }, body: { args, digest } });
  if (!preview.passkey_options) return undefined;
  const { startAuthentication } = await import("@simplewebauthn/browser");
  return startAuthentication({ optionsJSON: preview.passkey_options }).catch((cause) => {
    throw new Error("The passkey did not sign, so nothing was approved. Try again.", { cause });
  });
}

function confirmation({ status, tool }: Approval): string {
  if (status === "pending") return "Your approval is recorded. The call needs another.";
  return `${status === "rejected" ? "Rejected" : "Approved"} ${tool}`;
}

export function useAnswerSeveral() {
  return useMutation({
    mutationFn: (body: Sent<"POST /api/v1/approvals/decisions", "body">) =>
      api("POST /api/v1/approvals/decisions", { body }),
    meta: { topics: ["approvals"] },
  });
}
