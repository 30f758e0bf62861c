import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import { toast } from "@/components/ui/toast";
import type { Sent } from "@/lib/contracts";
import type { Delivery } from "@/lib/contracts/notifications";

const meta = { topics: ["notifications" as const] };
const onError = toast.failure;

export const useChannels = () =>
  useQuery({ queryKey: ["notifications", "channels"], queryFn: () => api("GET /api/v1/notifications/channels") });

/** It holds secrets, so it is not kept once its dialog closes. */
export const useAddChannel = () =>
  useMutation({
    meta,
    gcTime: 0,
    mutationFn: (body: Sent<"POST /api/v1/notifications/channels", "body">) =>
      api("POST /api/v1/notifications/channels", { body }),
  });

export const useUpdateChannel = (id: string) =>
  useMutation({
    meta,
    mutationFn: (body: Sent<"PATCH /api/v1/notifications/channels/{id}", "body">) =>
      api("PATCH /api/v1/notifications/channels/{id}", { params: { id }, body }),
  });

export const useRemoveChannel = (id: string) =>
  useMutation({ meta, mutationFn: () => api("DELETE /api/v1/notifications/channels/{id}", { params: { id } }) });

export const useRemoveDevice = (id: string) =>
  useMutation({ meta, onError, mutationFn: () => api("DELETE /api/v1/me/devices/{id}", { params: { id } }) });

export const useSendTest = (
  route: "POST /api/v1/notifications/channels/{id}/test" | "POST /api/v1/me/devices/{id}/test",
  id: string,
) =>
  useMutation({
    meta,
    onError,
    mutationFn: () => api(route, { params: { id } }),
    onSuccess: ({ status, detail, destination }) =>
      status === "sent" ? toast.success(`Sent a test to ${destination}.`) : toast.error(`Not sent. ${detail}`),
  });

export const useDeliveries = (status: Delivery["status"] | undefined) =>
  useInfiniteQuery({
    queryKey: ["notifications", "deliveries", status],
    queryFn: ({ pageParam }) =>
      api("GET /api/v1/notifications/deliveries", { query: { status, after: pageParam, limit: 25 } }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next ?? undefined,
  });
