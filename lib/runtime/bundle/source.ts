import { type ApiClient, ApiError } from "@/lib/client";
import { type Bundle, bundleEtag, HEAD_HEADER } from "@/lib/contracts/bundle";
import type { Controls } from "@/lib/contracts/controls";
import { messageOf } from "@/lib/runtime/errors";
import { backOff, succeedsWithin } from "@/lib/runtime/timing";
import { LONG_POLL_SECONDS } from "@/lib/runtime/transport";
import { Age } from "./age";
import { AgentSet, type LoadedAgent } from "./agents";
import type { BundleCache } from "./cache";
import { type KeyIdentity, requireKeyInUse, type VerifiedBundle, verifyBundle, type WholeBundle } from "./verify";

const CATCH_UP_WITHIN_MS = 2000;
const CATCH_UP_PAUSE_MS = 1000;

export interface Held extends VerifiedBundle {
  agents: AgentSet;
  controls: Controls;
  age: Age;
}

export interface SourceOptions {
  api: ApiClient;
  key: KeyIdentity;
  cache?: BundleCache;
  /** What no agent may read or write, whatever its policy says. */
  barredFolders: readonly string[];
  onChange(): void;
  warn(message: string): void;
}

/** Holds the newest verified bundle, and knows when it may no longer be used. */
export class BundleSource {
  held: Held | undefined;
  /** Why the server's latest bundle was not taken. */
  refused: string | undefined;
  /** The server's words, once it has turned the key away. */
  revoked: string | undefined;

  readonly #options: SourceOptions;
  #clockOffsetMs = 0;
  #catchingUp: Promise<unknown> | undefined;
  #caughtUpAt = Number.NEGATIVE_INFINITY;

  constructor(options: SourceOptions) {
    this.#options = options;
    try {
      if (options.cache?.isRevoked) this.revoked = "It was revoked or has expired.";
      const cached = options.cache?.read();
      if (!cached) return;
      const bundle = verifyBundle(cached.parts, options.key);
      this.#hold(bundle, Age.since(cached.stamp, bundle.head.issued_at));
    } catch (error) {
      options.warn(`The cached policies were ignored. ${messageOf(error)}`);
    }
  }

  /** The agent's policy, or the reason why nothing is allowed to it now. */
  agent(name: string): LoadedAgent | string {
    if (this.revoked) return `Gatehouse no longer accepts this runtime's key. ${this.revoked}`;
    if (!this.held) return "No policy has been loaded from Gatehouse.";
    const agent = this.held.agents.get(name);
    if (typeof agent === "string" || this.held.age.ms <= agent.offlineForMs) return agent;
    return "The policy is older than its offline_for allows: Gatehouse can't be reached, or this machine's clock is wrong. Try again later.";
  }

  /** Whether the bundle is as young as a working long poll keeps it. */
  get isCurrent(): boolean {
    return !this.revoked && this.held !== undefined && this.held.age.ms < (LONG_POLL_SECONDS + 5) * 1000;
  }

  /** The time by the server's clock, as of the last renewal. */
  serverNow(): number {
    return Date.now() + this.#clockOffsetMs;
  }

  /** Asks once, briefly, for a call that would otherwise be judged by nothing or by something old. Never throws. */
  async catchUp(): Promise<void> {
    if (performance.now() - this.#caughtUpAt < CATCH_UP_PAUSE_MS) return;
    this.#catchingUp ??= succeedsWithin(CATCH_UP_WITHIN_MS, this.refresh()).then(() => {
      this.#catchingUp = undefined;
      this.#caughtUpAt = performance.now();
    });
    await this.#catchingUp;
  }

  /** Keeps the bundle current until the signal fires. */
  async follow(signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted; ) {
      // Three renewals fit in the shortest `offline_for`, so that a quiet spell is never taken for an outage.
      const renewal = Math.min(LONG_POLL_SECONDS, (this.held?.agents.loadAll().shortestOfflineForMs ?? 0) / 3000);
      const isDue = failures > 0 || !this.held || this.held.age.ms > 2000 * renewal;
      const before = this.held?.parts;
      const started = performance.now();
      try {
        await this.refresh(isDue ? 0 : renewal, signal);
        failures = 0;
        const isSame = before?.policies === this.held?.parts.policies && before?.controls === this.held?.parts.controls;
        // Whatever answers at once with nothing new, such as a server that is shutting down, must not be hammered.
        if (isSame && performance.now() - started < 100) await backOff(1, { signal, ref: false });
      } catch {
        await backOff(++failures, { signal, ref: false });
      }
    }
  }

  async refresh(wait = 0, signal?: AbortSignal): Promise<void> {
    const { held } = this;
    const response = await this.#options.api
      .raw("GET /api/v1/bundle", {
        query: { wait, have: held?.head.policies_digest },
        headers: held && { "if-none-match": bundleEtag(held.head) },
        signal,
      })
      .catch((error) => {
        this.noticeRevocation(error);
        throw error;
      });
    const wasRefused = this.refused;
    try {
      const fresh: Partial<Bundle> =
        response.status === 304
          ? { head: JSON.parse(Buffer.from(response.headers.get(HEAD_HEADER) ?? "", "base64url").toString()) }
          : await response.json();
      this.#accept({ ...held?.parts, ...fresh } as WholeBundle);
      this.refused = undefined;
    } catch (error) {
      // Another request brought a bundle meanwhile, so this answer is merely late.
      if (this.held !== held) return;
      this.refused = `The server's bundle was refused. ${messageOf(error)}`;
      throw new Error(this.refused, { cause: error });
    } finally {
      if (this.refused !== wasRefused) this.#options.onChange();
    }
  }

  /** Only Gatehouse's own 401 counts, not a proxy's. */
  noticeRevocation(error: unknown): void {
    if (!(error instanceof ApiError) || error.status !== 401 || error.code === "unreachable") return;
    if (!this.revoked) this.#onDisk((cache) => cache.revoke());
    this.revoked = error.message;
  }

  #accept(parts: WholeBundle): void {
    const before = this.held;
    const bundle = verifyBundle(parts, this.#options.key, before);
    requireKeyInUse(bundle, before);
    // The same head again, replayed or not, proves nothing new.
    const isRenewed = !before || bundle.head.issued_at > before.head.issued_at;
    const held = this.#hold(bundle, isRenewed ? new Age(Date.now() - bundle.head.issued_at) : before.age);
    if (isRenewed) this.#clockOffsetMs = bundle.head.issued_at - Date.now();
    if (this.revoked && isRenewed) {
      this.revoked = undefined;
      this.#onDisk((cache) => cache.reinstate());
    }
    this.#onDisk((cache) => cache.write({ parts, stamp: held.age.stamp() }));
    if (held.agents !== before?.agents || held.controls !== before.controls) this.#options.onChange();
  }

  #hold(bundle: VerifiedBundle, age: Age): Held {
    const { held } = this;
    const { policies, controls } = bundle.parts;
    this.held = {
      ...bundle,
      age,
      agents:
        held?.parts.policies === policies
          ? held.agents
          : new AgentSet(JSON.parse(policies), this.#options.barredFolders, held?.agents),
      controls: held?.parts.controls === controls ? held.controls : JSON.parse(controls),
    };
    return this.held;
  }

  #onDisk(change: (cache: BundleCache) => void): void {
    try {
      if (this.#options.cache) change(this.#options.cache);
    } catch (error) {
      this.#options.warn(`The cached policies could not be updated: ${messageOf(error)}`);
    }
  }
}
