import type { JsonObject } from "@/lib/policy/json";
import type { Exchange } from "./caller";

const TICK_MS = 2000;

/** One request's progress: first the wait for an approver, then the server's own. The figure may only grow. */
export class Progress {
  readonly #token: unknown;
  #ticks = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly exchange: Exchange) {
    this.#token = exchange.meta?.progressToken;
  }

  get isWanted(): boolean {
    return this.#token !== undefined;
  }

  awaitApprover(): void {
    if (!this.isWanted || this.#timer) return;
    const tick = () => this.#send({ progress: this.#ticks++, message: "Waiting for an approver." });
    this.#timer = setInterval(tick, TICK_MS);
    tick();
  }

  stopWaiting(): void {
    clearInterval(this.#timer);
  }

  relay(progress: unknown, total: unknown, message: unknown): void {
    if (typeof progress !== "number") return;
    this.#send({
      progress: progress + this.#ticks,
      total: typeof total === "number" ? total + this.#ticks : undefined,
      message: typeof message === "string" ? message : undefined,
    });
  }

  #send(params: JsonObject): void {
    this.exchange.notify("notifications/progress", { progressToken: this.#token, ...params });
  }
}
