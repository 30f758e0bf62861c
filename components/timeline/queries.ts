import { useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import { ApiError } from "@/lib/client";

/** Null while the log holds nothing under this id: its events may still be on their way. */
export function useRequest(request_id: string) {
  return useQuery({
    queryKey: ["events", "request", request_id],
    queryFn: () =>
      api("GET /api/v1/requests/{request_id}", { params: { request_id } }).catch((error) => {
        if (error instanceof ApiError && error.status === 404) return null;
        throw error;
      }),
  });
}
