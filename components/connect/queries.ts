import { useMutation } from "@tanstack/react-query";
import { api } from "@/components/api/client";

export function usePublishStarter(policyOf: (agent: string) => Promise<string>) {
  return useMutation({
    async mutationFn(agent: string) {
      const { items } = await api("GET /api/v1/agents");
      if (items.some(({ name }) => name === agent)) {
        throw new Error(
          `There is already an agent named ${agent}. Choose another name, or give it a key under Settings.`,
        );
      }
      // Base version 0 keeps the starter from ever replacing a live policy.
      return api("POST /api/v1/policies", {
        body: { source: await policyOf(agent), message: "Starter policy", base_version: 0 },
      });
    },
    meta: { topics: ["agents"] },
  });
}
