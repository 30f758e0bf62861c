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

/** Each request holds its drafts until it ends, so a large selection goes in parts. */
const AGENTS_AT_ONCE = 20;
const CELLS_AT_ONCE = 500;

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
      const step = Math.max(1, Math.min(AGENTS_AT_ONCE, Math.floor(CELLS_AT_ONCE / tools.length)));
      const saved = new Map<string, { revision: string }>();
      while (saved.size < agents.length) {
        const body = { environment, agents: agents.slice(saved.size, saved.size + step), tools, set };
        const { items } = await api("POST /api/v1/matrix/edits", { body }).catch((error) => {
          if (saved.size === 0) throw error;
          throw new Error(`The first ${saved.size} of ${agents.length} drafts were changed. Then: ${error.message}`);
        });
        for (const { agent, revision } of items) saved.set(agent, { revision });
      }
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
