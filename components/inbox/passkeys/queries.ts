import { type PublicKeyCredentialCreationOptionsJSON, startRegistration } from "@simplewebauthn/browser";
import { useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";

export function usePasskeys() {
  return useQuery({ queryKey: ["settings", "passkeys"], queryFn: () => api("GET /api/v1/me/passkeys") });
}

export function useAddPasskey() {
  return useMutation({
    async mutationFn({ name, password }: { name: string; password: string }) {
      const { ticket, options } = await api("POST /api/v1/me/passkeys/options", { body: { password } });
      const credential = await startRegistration({
        optionsJSON: options as unknown as PublicKeyCredentialCreationOptionsJSON,
      });
      return api("POST /api/v1/me/passkeys", { body: { name, ticket, credential } });
    },
    meta: { topics: ["settings"] },
  });
}

export function useRemovePasskey() {
  return useMutation({
    mutationFn: (id: string) => api("DELETE /api/v1/me/passkeys/{id}", { params: { id } }),
    meta: { topics: ["settings"] },
  });
}
