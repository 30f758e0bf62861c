import { useMutation, useQuery } from "@tanstack/react-query";
import type { Place } from "@/components/agents/place";
import { api } from "@/components/api/client";
import type { Sent } from "@/lib/contracts";
import type { Pattern } from "@/lib/policy/drills/patterns";

const AGENTS = { topics: ["agents" as const] };
const DRILLS = { topics: ["drills" as const] };

export const useDrilledAgents = () =>
  useQuery({ queryKey: ["drills", "list"], queryFn: () => api("GET /api/v1/drills"), meta: AGENTS });

export const useDrillReport = (params: Place) =>
  useQuery({
    queryKey: ["drills", "report", params],
    queryFn: () => api("GET /api/v1/drills/{environment}/{agent}", { params }),
    meta: AGENTS,
  });

export const useDrillRuns = (params: Place) =>
  useQuery({
    queryKey: ["drills", "runs", params],
    queryFn: () => api("GET /api/v1/drills/{environment}/{agent}/runs", { params }),
  });

export const useRunDrills = (params: Place) =>
  useMutation({ mutationFn: () => api("POST /api/v1/drills/{environment}/{agent}/runs", { params }), meta: DRILLS });

export const useDraftFix = (params: Place, pattern: Pattern) =>
  useMutation({
    mutationFn: () => api("POST /api/v1/drills/{environment}/{agent}/fixes", { params, body: { pattern } }),
    meta: { topics: ["drafts"] },
  });

export const useChecklist = (params: Place) =>
  useQuery({
    queryKey: ["drills", "checklist", params],
    queryFn: () => api("GET /api/v1/checklists/{environment}/{agent}", { params }),
    meta: { topics: ["agents", "runtimes", "access"] },
    // A runtime falls silent without any event to say so.
    refetchInterval: 30_000,
  });

export const useCheckConfig = (params: Place) =>
  useMutation({
    mutationFn: (text: string) =>
      api("PUT /api/v1/checklists/{environment}/{agent}/config", { params, body: { text } }),
    meta: DRILLS,
    // The text may hold credentials.
    gcTime: 0,
  });

export const useOwnDrills = () =>
  useQuery({ queryKey: ["drills", "own"], queryFn: () => api("GET /api/v1/own-drills") });

export const useAddDrill = () =>
  useMutation({
    mutationFn: (body: Sent<"POST /api/v1/own-drills", "body">) => api("POST /api/v1/own-drills", { body }),
    meta: DRILLS,
  });

export const useRemoveDrill = () =>
  useMutation({ mutationFn: (id: string) => api("DELETE /api/v1/own-drills/{id}", { params: { id } }), meta: DRILLS });
