import type { BundledAgent } from "@/lib/contracts/bundle";
import { compileVerified, type Guardrails, type Policy } from "@/lib/policy";
import { liveCache } from "@/lib/server/platform/live-cache";
import { deriveKey } from "@/lib/server/platform/vault";
import type { Platform } from "@/lib/server/services";
import { MAX_ENVIRONMENTS } from "./environments";
import { enforcedGuardrails } from "./guardrails";

export interface LiveAgent extends BundledAgent {
  readonly policy: Policy;
}

export interface LiveEnvironment {
  agents: ReadonlyMap<string, LiveAgent>;
  guardrails: Guardrails;
  digestKey: string;
}

/** What is published now. The same object comes back until something changes. */
export interface LivePolicies {
  in(environment: string): Promise<LiveEnvironment>;
}

export function createLivePolicies(platform: Platform): LivePolicies {
  const { db, bus, secret } = platform;
  // Versions never change, so a publish reads and compiles only the one that is new.
  const loaded = new Map<string, ReadonlyMap<string, LiveAgent>>();

  async function load(environment: string): Promise<LiveEnvironment> {
    const before = loaded.get(environment);
    const deployments = await db.deployment.findMany({ where: { environment }, orderBy: { agent: "asc" } });
    const changed = deployments.filter(({ agent, version }) => before?.get(agent)?.version !== version);
    const rows = await db.agentVersion.findMany({
      where: { OR: changed.map(({ agent, version }) => ({ agent, version })) },
      select: { agent: true, version: true, digest: true, document: true },
    });
    const fresh = new Map(rows.map(({ agent, ...row }) => [agent, liveAgent({ name: agent, ...row })]));
    const agents = new Map<string, LiveAgent>();
    for (const { agent } of deployments) {
      const live = fresh.get(agent) ?? before?.get(agent);
      if (live) agents.set(agent, live);
    }
    if (agents.size > 0) loaded.set(environment, agents);
    const digestKey = deriveKey(secret, `arguments ${environment}`).toString("hex");
    return { agents, guardrails: await enforcedGuardrails(platform), digestKey };
  }

  return { in: liveCache(bus, ["agents"], load, 2 * MAX_ENVIRONMENTS) };
}

function liveAgent(bundled: BundledAgent): LiveAgent {
  let policy: Policy | undefined;
  return {
    ...bundled,
    get policy() {
      policy ??= compileVerified(JSON.parse(bundled.document));
      return policy;
    },
  };
}
