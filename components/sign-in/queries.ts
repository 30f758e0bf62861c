import { useMutation, useQuery } from "@tanstack/react-query";
import { createClient } from "@/lib/client";
import { landingAddress } from "./landing";
import { signIn, startSingleSignOn } from "./session";

// Nobody is signed in yet, so here a 401 is an answer to show, not a reason to leave.
const api = createClient();

type Credentials = { email: string; password: string };

async function enter({ email, password }: Credentials): Promise<void> {
  await signIn(email, password);
  const { roles } = await api("GET /api/v1/me");
  location.replace(landingAddress(new URLSearchParams(location.search).get("next"), roles, location.origin));
}

export function useSetup() {
  return useQuery({ queryKey: ["access", "setup"], queryFn: () => api("GET /api/v1/setup") }).data;
}

export function useSingleSignOn() {
  const next = () => new URLSearchParams(location.search).get("next");
  return useMutation({ mutationFn: () => startSingleSignOn(landingAddress(next(), [], location.origin)) });
}

export function useSignIn() {
  return useMutation({ mutationFn: enter });
}

export function useSetUp() {
  return useMutation({
    async mutationFn(body: Credentials & { token: string; name: string }) {
      await api("POST /api/v1/setup", { body });
      await enter(body);
    },
  });
}

export function useAcceptInvitation() {
  return useMutation({
    async mutationFn(body: { token: string; password: string }) {
      const { email } = await api("POST /api/v1/invitations/accept", { body });
      await enter({ email, password: body.password });
    },
  });
}
