import { useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import type { Sent } from "@/lib/contracts";

function useAccessChange<Input, Result>(mutationFn: (input: Input) => Promise<Result>) {
  // Some answers hold a secret that is shown once, so none is kept after its dialog closes.
  return useMutation({ mutationFn, gcTime: 0, meta: { topics: ["access"] } });
}

export const usePeople = () => useQuery({ queryKey: ["access", "people"], queryFn: () => api("GET /api/v1/people") });

export const useInvite = () =>
  useAccessChange((body: Sent<"POST /api/v1/people", "body">) => api("POST /api/v1/people", { body }));

export const useChangePerson = (id: string) =>
  useAccessChange((body: Sent<"PATCH /api/v1/people/{id}", "body">) =>
    api("PATCH /api/v1/people/{id}", { params: { id }, body }),
  );

export const useRemovePerson = () =>
  useAccessChange((id: string) => api("DELETE /api/v1/people/{id}", { params: { id } }));

export const useKeys = () => useQuery({ queryKey: ["access", "keys"], queryFn: () => api("GET /api/v1/keys") });

export const useCreateKey = () =>
  useAccessChange((body: Sent<"POST /api/v1/keys", "body">) => api("POST /api/v1/keys", { body }));

export const useRevokeKey = () => useAccessChange((id: string) => api("DELETE /api/v1/keys/{id}", { params: { id } }));

export const useTokens = () =>
  useQuery({ queryKey: ["access", "tokens"], queryFn: () => api("GET /api/v1/me/tokens") });

export const useCreateToken = () =>
  useAccessChange((body: Sent<"POST /api/v1/me/tokens", "body">) => api("POST /api/v1/me/tokens", { body }));

export const useRevokeToken = () =>
  useAccessChange((id: string) => api("DELETE /api/v1/me/tokens/{id}", { params: { id } }));

export const useChangePassword = () =>
  useAccessChange((body: Sent<"POST /api/v1/me/password", "body">) => api("POST /api/v1/me/password", { body }));

export type KeyKind = "keys" | "me/tokens";

export const useRotateKey = (kind: KeyKind, id: string) =>
  useAccessChange((overlap_hours: number) =>
    api(`POST /api/v1/${kind}/{id}/rotation`, { params: { id }, body: { overlap_hours } }),
  );

export const useSigningKey = () =>
  useQuery({ queryKey: ["access", "signing-key"], queryFn: () => api("GET /api/v1/signing-key") });

export const useRotateSigningKey = () => useAccessChange(() => api("POST /api/v1/signing-key/rotation"));
