import { setImmediate as nextTurn } from "node:timers/promises";
import type { Lease, LeaseRequest } from "@/lib/policy/limits/allowance";

const RENEW_WHILE_WAITING_MS = 100;
const RENEW_MS = 500;
const KEEP_UNUSED_MS = 30_000;

interface Options {
  lease(request: LeaseRequest): Promise<Lease>;
  /** Whether to give places back as soon as they are unused. */
  isExact: boolean;
  onMore(): void;
  onDone(): void;
}

/** This runtime's part of a `concurrency` that several share. It keeps its places until another runtime wants them. */
export class SharedPlaces {
  running = 0;
  waiting = 0;
  #granted = 0;
  #isOffline = false;
  #isClosed = false;
  #usedAt = Date.now();
  #timer: NodeJS.Timeout | undefined;
  #renewing: Promise<void> | undefined;

  constructor(private readonly options: Options) {}

  /** Cut off from the server, a runtime holds itself to the whole limit. */
  isFull(limit: number): boolean {
    return this.running >= (this.#isOffline ? limit : Math.min(limit, this.#granted));
  }

  onQueued(): void {
    if (this.waiting++ === 0) void this.#renew();
  }

  onFinished(): void {
    this.#usedAt = Date.now();
    if (--this.running + this.waiting === 0 && this.options.isExact) void this.#renew();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#renewing;
    await this.#renew();
  }

  #renew(): Promise<void> {
    clearTimeout(this.#timer);
    this.#renewing ??= this.#exchange();
    return this.#renewing;
  }

  async #exchange(): Promise<void> {
    // Calls that start together are asked for together.
    await nextTurn();
    const want = this.running + this.waiting;
    const isUnused = want === 0 && (this.options.isExact || Date.now() - this.#usedAt > KEEP_UNUSED_MS);
    if (isUnused || this.#isClosed) this.#granted = 0;
    // A place is given up only once no call here can take it, so two runtimes never hold the same one.
    const keep = Math.max(this.running, this.#granted);
    const lease = await this.options.lease({ spent: 0, keep, need: 0, want }).catch(() => undefined);
    this.#isOffline = !lease;
    this.#granted = lease?.granted ?? 0;
    this.#renewing = undefined;
    this.options.onMore();

    if (this.#isClosed || (isUnused && this.running + this.waiting === 0)) return this.options.onDone();
    if (lease && lease.granted >= want && this.waiting > 0 && this.running >= lease.granted) return void this.#renew();
    const isChanging = lease && (this.waiting > 0 || lease.granted < keep);
    this.#timer = setTimeout(() => this.#renew(), isChanging ? RENEW_WHILE_WAITING_MS : RENEW_MS).unref();
  }
}
