import type { ApiClient } from "@/lib/client";
import type { BundleSource } from "./bundle/source";
import { Pump } from "./spool/pump";

const HEARTBEAT_MS = 30_000;

export interface RuntimeIdentity {
  id: string;
  name: string;
  kind: string;
}

/** Tells the server that this runtime is alive, and what it has really loaded. */
export class Presence {
  readonly #pump: Pump;
  readonly #heartbeat: NodeJS.Timeout;
  #isSigningOff = false;

  constructor(api: ApiClient, { id, name, kind }: RuntimeIdentity, source: BundleSource) {
    this.#pump = new Pump(async () => {
      if (source.revoked) return;
      const { loaded = {}, failure } = source.held?.agents.loadAll() ?? {};
      await api("PUT /api/v1/runtimes/{id}", {
        params: { id },
        body: {
          name: name.slice(0, 200).toWellFormed(),
          kind,
          loaded,
          controls_digest: source.held?.head.controls_digest,
          error: (source.refused ?? failure)?.slice(0, 1000).toWellFormed().replaceAll("\0", ""),
          signing_off: this.#isSigningOff,
        },
      });
    });
    this.#heartbeat = setInterval(() => this.report(), HEARTBEAT_MS).unref();
  }

  /** Never rejects: a failed report is tried again. */
  report(): Promise<void> {
    return this.#pump.run().catch(() => {});
  }

  signOff(): Promise<void> {
    this.#isSigningOff = true;
    return this.report();
  }

  stop(): void {
    clearInterval(this.#heartbeat);
    this.#pump.stop();
  }
}
