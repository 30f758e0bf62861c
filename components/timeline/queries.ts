import { useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import { ApiError } from "@/lib/client";
import type { Answer } from "@/lib/contracts";
import { inCausalOrder } from "@/lib/ledger/causal-order";

export type LoggedRequest = Answer<"GET /api/v1/requests/{request_id}">;

/** Null while the log holds nothing under this id: its events may still be on their way. */
export function useRequest(request_id: string) {
  return useQuery({
    queryKey: ["events", "request", request_id],
    // It keeps unchanged events by itself, at less cost than comparing thousands of them.
    structuralSharing: false,
    async queryFn({ client, queryKey }): Promise<LoggedRequest | null> {
      const known = client.getQueryData<LoggedRequest | null>(queryKey);
      if (known?.has_more) return known;
      try {
        const news = await api("GET /api/v1/requests/{request_id}", {
          params: { request_id },
          query: { after: known?.next },
        });
        if (!known) return news;
        const ids = new Set(known.events.map(({ id }) => id));
        const fresh = news.events.filter(({ id }) => !ids.has(id));
        return { ...news, events: fresh.length > 0 ? inCausalOrder([...known.events, ...fresh]) : known.events };
      } catch (error) {
        if (error instanceof ApiError && error.status === 404) return null;
        throw error;
      }
    },
  });
}
