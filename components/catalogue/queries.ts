import { useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import type { Sent } from "@/lib/contracts";
import type { ToolSummary } from "@/lib/contracts/catalogue";

export const useCatalogue = () =>
  useQuery({ queryKey: ["catalogue", "list"], queryFn: () => api("GET /api/v1/catalogue/tools") });

export const useTool = (name: string) =>
  useQuery({
    queryKey: ["catalogue", "tool", name],
    queryFn: () => api("GET /api/v1/catalogue/tool", { query: { name } }),
  });

export const useOutdated = () =>
  useQuery({
    queryKey: ["catalogue", "outdated"],
    queryFn: () => api("GET /api/v1/catalogue/outdated"),
    meta: { topics: ["drafts", "agents"] },
  });

export const useImportTools = () =>
  useMutation({
    mutationFn: (body: Sent<"POST /api/v1/catalogue/imports", "body">) =>
      api("POST /api/v1/catalogue/imports", { body }),
    meta: { topics: ["catalogue"] },
  });

export const useDescribeTools = () =>
  useMutation({
    mutationFn: (body: Sent<"PATCH /api/v1/catalogue/tools", "body">) => api("PATCH /api/v1/catalogue/tools", { body }),
    meta: { topics: ["catalogue"] },
  });

export const useRemoveTools = () =>
  useMutation({
    mutationFn: (names: string[]) => api("POST /api/v1/catalogue/removals", { body: { names } }),
    meta: { topics: ["catalogue"] },
  });

/** Give it the tools as they were shown: their digests bind the decision to what the person saw. */
export const useReviewTools = () =>
  useMutation({
    mutationFn: ({ decision, shown }: { decision: "accept" | "reject"; shown: ToolSummary[] }) => {
      const tools = shown.map(({ name, waiting }) => ({ name, digest: waiting?.digest ?? "" }));
      return api("POST /api/v1/catalogue/reviews", { body: { decision, tools } });
    },
    meta: { topics: ["catalogue"] },
  });

export const useUpdateDrafts = () =>
  useMutation({
    mutationFn: () => api("POST /api/v1/catalogue/updates", { body: {} }),
    meta: { topics: ["drafts"] },
  });
