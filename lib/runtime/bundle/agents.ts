import type { BundledAgent, BundlePolicies } from "@/lib/contracts/bundle";
import { compileFilters, type Filters } from "@/lib/filters";
import { compileVerified, type Policy } from "@/lib/policy/compile";
import { durationMs, sizeBytes } from "@/lib/policy/duration";
import { barringFolders } from "@/lib/policy/guardrails";
import { own } from "@/lib/policy/json";
import type { Guardrails } from "@/lib/policy/schema/guardrails";
import type { ToolDocument } from "@/lib/policy/schema/tools";
import { messageOf } from "@/lib/runtime/errors";
import { type Ceilings, ceilingsOf } from "@/lib/runtime/limits/ceilings";

const DEFAULT_OFFLINE_FOR_MS = durationMs("1h");

export interface ToolSettings {
  timeoutMs: number;
  maxOutputBytes: number;
  returns?: readonly string[];
}

function settingsOf({ timeout = "30s", max_output = "1MB", returns }: ToolDocument): ToolSettings {
  return { timeoutMs: durationMs(timeout), maxOutputBytes: sizeBytes(max_output), returns };
}

/** One published version of an agent, ready to enforce. */
export class LoadedAgent {
  readonly name: string;
  readonly version: number;
  readonly digest: string;
  readonly policy: Policy;
  readonly filters: Filters;
  readonly offlineForMs: number;
  /** Undefined under `limits: off`. */
  readonly limits: Ceilings | undefined;
  readonly #tools = new Map<string, ToolSettings>();

  constructor({ name, version, digest, document: text }: BundledAgent) {
    this.name = name;
    this.version = version;
    this.digest = digest;
    this.policy = compileVerified(JSON.parse(text));
    const { filters, offline_for, limits } = this.policy.document;
    this.filters = compileFilters(filters);
    this.offlineForMs = offline_for ? durationMs(offline_for) : DEFAULT_OFFLINE_FOR_MS;
    this.limits = ceilingsOf(limits);
  }

  tool(name: string): ToolSettings {
    let settings = this.#tools.get(name);
    if (settings) return settings;
    const document = own(this.policy.document.tools, name);
    settings = settingsOf(document ?? {});
    if (document) this.#tools.set(name, settings);
    return settings;
  }
}

/** A bundle's agents. Each is loaded at its first use; one that can't be is denied, and the others carry on. */
export class AgentSet {
  readonly keyAgents: readonly string[];
  readonly guardrails: Guardrails;
  readonly digestKey: string;
  readonly #bundled: Map<string, BundledAgent>;
  readonly #loaded = new Map<string, LoadedAgent | string>();

  constructor(policies: BundlePolicies, barredFolders: readonly string[], before?: AgentSet) {
    this.keyAgents = policies.key_agents;
    this.guardrails = barringFolders(policies.guardrails as Guardrails, barredFolders);
    this.digestKey = policies.digest_key;
    this.#bundled = new Map(policies.agents.map((agent) => [agent.name, agent]));
    for (const [name, agent] of before ? before.#loaded : []) {
      const bundled = this.#bundled.get(name);
      const isSame = typeof agent === "object" && agent.version === bundled?.version && agent.digest === bundled.digest;
      if (isSame) this.#loaded.set(name, agent);
    }
  }

  /** The agent, or the reason why there is none. */
  get(name: string): LoadedAgent | string {
    let agent = this.#loaded.get(name);
    if (agent) return agent;
    const bundled = this.#bundled.get(name);
    if (!bundled) {
      return this.keyAgents.includes(name)
        ? `The agent ${name} has no published policy in this environment.`
        : `This runtime's key may not act for the agent ${name}.`;
    }
    try {
      agent = new LoadedAgent(bundled);
    } catch (error) {
      agent = `Version ${bundled.version} of ${name} could not be loaded: ${messageOf(error)}`;
    }
    this.#loaded.set(name, agent);
    return agent;
  }

  loadAll(): { loaded: Record<string, number>; failure?: string; shortestOfflineForMs: number } {
    const all = [...this.#bundled.keys()].map((name) => this.get(name));
    const agents = all.filter((agent) => typeof agent === "object");
    return {
      loaded: Object.fromEntries(agents.map(({ name, version }) => [name, version])),
      failure: all.find((agent) => typeof agent === "string"),
      shortestOfflineForMs: Math.min(DEFAULT_OFFLINE_FOR_MS, ...agents.map((agent) => agent.offlineForMs)),
    };
  }
}
