import { useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import type { Sent } from "@/lib/contracts";

function useSettingsChange<Input, Result>(mutationFn: (input: Input) => Promise<Result>) {
  return useMutation({ mutationFn, meta: { topics: ["agents"] } });
}

export const useAddEnvironment = () =>
  useSettingsChange((name: string) => api("POST /api/v1/environments", { body: { name } }));

export const useSecondPerson = (name: string) =>
  useSettingsChange((second_person: boolean) =>
    api("PATCH /api/v1/environments/{name}", { params: { name }, body: { second_person } }),
  );

export const useRemoveEnvironment = (name: string) =>
  useSettingsChange<void, void>(() => api("DELETE /api/v1/environments/{name}", { params: { name } }));

export const useGuardrails = () =>
  useQuery({ queryKey: ["agents", "guardrails"], queryFn: () => api("GET /api/v1/guardrails") });

export const useSaveGuardrails = () =>
  useSettingsChange((body: Sent<"PUT /api/v1/guardrails", "body">) => api("PUT /api/v1/guardrails", { body }));
