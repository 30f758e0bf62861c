import { keepPreviousData, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import type { Sent } from "@/lib/contracts";

const DASHBOARD_REFRESH_MS = 5000;

/** On a timer: a busy fleet changes all the time, and an idle one's charts move on with no change to say so. */
export const useDashboard = (query: Sent<"GET /api/v1/monitoring", "query">) =>
  useQuery({
    queryKey: ["controls", "dashboard", query],
    queryFn: () => api("GET /api/v1/monitoring", { query }),
    meta: { topics: ["agents"] },
    placeholderData: keepPreviousData,
    refetchInterval: DASHBOARD_REFRESH_MS,
  });

export const useRestrictions = () =>
  useQuery({
    queryKey: ["controls", "list"],
    queryFn: () => api("GET /api/v1/controls"),
    meta: { topics: ["runtimes"] },
  });

export const useSetLevel = () =>
  useMutation({
    mutationFn: (body: Sent<"PUT /api/v1/controls", "body">) => api("PUT /api/v1/controls", { body }),
    meta: { topics: ["controls", "monitoring"] },
  });

export const useAlerts = (query: Sent<"GET /api/v1/alerts", "query">) =>
  useInfiniteQuery({
    queryKey: ["monitoring", "alerts", query],
    queryFn: ({ pageParam }) =>
      api("GET /api/v1/alerts", { query: { ...query, limit: pageParam ? 50 : 5, after: pageParam } }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
  });

export const useUpdateAlert = (id: string) =>
  useMutation({
    mutationFn: (body: Sent<"PATCH /api/v1/alerts/{id}", "body">) =>
      api("PATCH /api/v1/alerts/{id}", { params: { id }, body }),
    meta: { topics: ["monitoring"] },
  });

export const usePreview = (body: Sent<"POST /api/v1/monitoring/preview", "body">) =>
  useQuery({
    queryKey: ["controls", "preview", body],
    queryFn: () => api("POST /api/v1/monitoring/preview", { body }),
    placeholderData: keepPreviousData,
  });

export const useSaveBreaker = (environment: string, agent: string) =>
  useMutation({
    mutationFn: (value: unknown) =>
      api("POST /api/v1/drafts/edits", {
        body: { environment, drafts: [{ agent, edits: [{ op: "set", path: ["breaker"], value }] }] },
      }),
    meta: { topics: ["drafts"] },
  });

export const useGoRogue = () =>
  useMutation({ mutationFn: () => api("POST /api/v1/samples/rogue"), meta: { topics: ["agents"] } });
