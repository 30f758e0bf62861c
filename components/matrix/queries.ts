import { useMutation, useMutationState, useQuery, useQueryClient } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import type { Sent } from "@/lib/contracts";
import type { Matrix } from "@/lib/contracts/matrix";

export interface CellEdit {
  agents: string[];
  tools: string[];
  set: Sent<"POST /api/v1/matrix/edits", "body">["set"];
  /** The draft that the edit was made against, where that isn't the one that the grid shows. */
  revision?: string;
}

const matrixKey = (environment: string) => ["drafts", "matrix", environment];

export const useMatrix = (environment: string) =>
  useQuery({
    queryKey: matrixKey(environment),
    queryFn: () => api("GET /api/v1/matrix", { query: { environment } }),
    meta: { topics: ["agents", "catalogue"] },
  });

export const useCell = (query: { environment: string; agent: string; tool: string }) =>
  useQuery({
    queryKey: ["drafts", "cell", query],
    queryFn: () => api("GET /api/v1/matrix/cell", { query }),
    meta: { topics: ["catalogue"] },
    gcTime: 0,
  });

export const useDraftText = (params: { environment: string; agent: string }) =>
  useQuery({
    queryKey: ["drafts", "to review", params],
    queryFn: () => api("GET /api/v1/drafts/{environment}/{agent}", { params }),
    // What is under review must not change under the reader.
    staleTime: "static",
    gcTime: 0,
  });

/** Edits run one after another, each against the revisions that the one before left. */
export function useEditCells(environment: string) {
  const client = useQueryClient();
  const queryKey = matrixKey(environment);
  return useMutation({
    mutationKey: queryKey,
    scope: { id: "matrix" },
    async mutationFn({ agents: names, tools, set, revision }: CellEdit) {
      const shown = new Map(client.getQueryData<Matrix>(queryKey)?.agents.map((one) => [one.name, one.revision]));
      const agents = names.map((name) => ({ name, revision: revision ?? shown.get(name) }));
      const { items } = await api("POST /api/v1/matrix/edits", { body: { environment, agents, tools, set } });
      const saved = new Map(items.map(({ agent, revision }) => [agent, { revision }]));
      await client.cancelQueries({ queryKey });
      client.setQueryData<Matrix>(
        queryKey,
        (matrix) => matrix && { ...matrix, agents: matrix.agents.map((one) => ({ ...one, ...saved.get(one.name) })) },
      );
    },
    meta: { topics: ["drafts"] },
  });
}

export const usePendingEdits = (environment: string) =>
  useMutationState({
    filters: { mutationKey: matrixKey(environment), status: "pending" },
    select: ({ state }) => state.variables as CellEdit,
  });
