import { type Query, type QueryClient, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { TOPICS } from "@/lib/contracts/changes";
import { api } from "./client";
import { follows } from "./query-client";

const REFRESH_GAP_MS = 500;
const RECONNECT_MS = 2000;

/** Reads a topic again at once, then at most once a gap however many changes arrive. The last change is never missed. */
export function createRefresher(client: QueryClient, gapMs = REFRESH_GAP_MS) {
  const outdated = new Set<string>();
  const busy = new Set<string>();

  return async function refresh(topic: string): Promise<void> {
    outdated.add(topic);
    if (busy.has(topic)) return;
    busy.add(topic);
    const predicate = (query: Query) => follows(query, topic);
    while (outdated.delete(topic)) {
      // A first load is joined, not restarted, and its answer may be older than the change.
      if (client.isFetching({ predicate: (query) => predicate(query) && query.state.data === undefined }))
        outdated.add(topic);
      await client.invalidateQueries({ predicate });
      await new Promise((resolve) => setTimeout(resolve, gapMs));
    }
    busy.delete(topic);
  };
}

/** Follows the server's changes. Returns false while the server can't be reached. */
export function useLiveUpdates(): boolean {
  const client = useQueryClient();
  const [failures, setFailures] = useState(0);

  useEffect(() => {
    const refresh = createRefresher(client);
    let stream: EventSource | undefined;
    let retry: ReturnType<typeof setTimeout> | undefined;

    function close() {
      clearTimeout(retry);
      stream?.close();
    }

    function open() {
      close();
      // Browsers allow six connections to a server, which a few hidden tabs would use up.
      if (document.hidden) return;
      stream = new EventSource(api.url("GET /api/v1/changes"));
      stream.onmessage = ({ data }) => refresh(data);
      stream.onopen = () => {
        setFailures(0);
        for (const topic of TOPICS) refresh(topic);
      };
      stream.onerror = () => {
        // A stream that was answered but refused hides its status; an ordinary read finds out if the session ended.
        if (stream?.readyState === EventSource.CLOSED) refresh("access");
        close();
        setFailures((count) => count + 1);
        retry = setTimeout(open, RECONNECT_MS);
      };
    }

    open();
    document.addEventListener("visibilitychange", open);
    return () => {
      document.removeEventListener("visibilitychange", open);
      close();
    };
  }, [client]);

  // One failure is an ordinary restart, or a proxy ending a long connection.
  return failures < 2;
}
