import type { BundlePolicies } from "@/lib/contracts/bundle";
import type { Controls } from "@/lib/contracts/controls";
import { sha256 } from "@/lib/ledger/digest";
import type { RuntimePrincipal } from "@/lib/server/access/principal";
import type { LiveEnvironment } from "@/lib/server/agents/live-policies";
import type { Services } from "@/lib/server/services";

export interface Part {
  text: string;
  digest: string;
}

type KeyScope = Pick<RuntimePrincipal, "id" | "environment" | "agents">;

/** A thousand runtimes may share a key, so each part is made once for each state and key. */
const made = new WeakMap<LiveEnvironment | Controls, Map<string, Part>>();

export async function policiesPart({ policies }: Services, key: KeyScope): Promise<Part> {
  const live = await policies.in(key.environment);
  return partFor(live, key, (): BundlePolicies => {
    const agents = [...live.agents.values()].filter(({ name }) => key.agents.has(name));
    return {
      key_agents: [...key.agents],
      agents: agents.map(({ name, version, digest, document }) => ({ name, version, digest, document })),
      guardrails: live.guardrails,
      digest_key: live.digestKey,
    };
  });
}

export async function controlsPart({ controls }: Services, key: KeyScope): Promise<Part> {
  const live = await controls.in(key.environment);
  return partFor(live, key, (): Controls => {
    const restrictions = live.restrictions.filter(({ scope }) => !scope.agent || key.agents.has(scope.agent));
    return { ...live, restrictions };
  });
}

function partFor(state: LiveEnvironment | Controls, key: KeyScope, build: () => object): Part {
  const byKey = made.get(state) ?? new Map<string, Part>();
  let part = byKey.get(key.id);
  if (!part) {
    const text = JSON.stringify(build());
    part = { text, digest: sha256(text) };
    made.set(state, byKey.set(key.id, part));
  }
  return part;
}
