import { messageOf } from "@/lib/runtime/errors";
import type { GatewayOptions } from "./gateway";
import type { Upstream } from "./upstream/upstream";

const RETRY_MS = 30_000;

/** Tells the catalogue of each server's tools, whenever they differ from what it was last told. */
export class Reports {
  readonly #sent = new Map<Upstream, string>();

  constructor(private readonly options: Pick<GatewayOptions, "reportTools" | "log">) {}

  send(upstream: Upstream): void {
    const tools = [...(upstream.tools?.values() ?? [])];
    const text = JSON.stringify(tools);
    if (text === this.#sent.get(upstream) || tools.length === 0) return;
    this.#sent.set(upstream, text);
    this.options.reportTools(upstream.name, tools).catch((error) => {
      this.#sent.delete(upstream);
      this.options.log(`The tools of ${upstream.name} were not reported to the catalogue. ${messageOf(error)}`);
      if (error.isTemporary) setTimeout(() => this.send(upstream), RETRY_MS).unref();
    });
  }
}
