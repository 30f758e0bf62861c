import { MutationCache, type Query, QueryClient } from "@tanstack/react-query";
import { ApiError } from "@/lib/client";
import type { Topic } from "@/lib/contracts/changes";

declare module "@tanstack/react-query" {
  interface Register {
    /** Further topics that outdate a query, beside the one that starts its key. */
    queryMeta: { topics?: Topic[] };
    /** The topics that a mutation outdates. It stays pending until they are read again. */
    mutationMeta: { topics?: Topic[] };
  }
}

export function follows(query: Query, topic: string): boolean {
  return query.queryKey[0] === topic || Boolean(query.meta?.topics?.some((other) => other === topic));
}

export function createQueryClient(): QueryClient {
  const client: QueryClient = new QueryClient({
    defaultOptions: {
      queries: {
        // The change stream says when to read again; this only bounds how long a missed change can last.
        staleTime: 30_000,
        networkMode: "always",
        retry: (failures, error) => failures < 2 && error instanceof ApiError && error.isTemporary,
      },
      // Offline, a change must fail now. By default it would be sent later, when the person may no longer mean it.
      mutations: { networkMode: "always" },
    },
    mutationCache: new MutationCache({
      onSuccess: (_data, _variables, _result, { meta }) =>
        meta?.topics &&
        client.invalidateQueries({
          predicate: (query) => Boolean(meta.topics?.some((topic) => follows(query, topic))),
        }),
    }),
  });
  return client;
}
