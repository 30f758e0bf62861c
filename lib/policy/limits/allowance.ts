import type { Decision } from "@/lib/policy/decision";
import { type Meter, verdictAt } from "./meters";

/** Replaces a holder's lease with a new one. */
export interface LeaseRequest {
  /** What was used since the last lease. */
  spent: number;
  /** The part of the last lease that it may still be using. */
  keep: number;
  /** The least that is of use, and how much it would like. */
  need: number;
  want: number;
}

export interface Lease {
  /** By everyone within the window, with the other holders' leases counted as used. */
  used: number;
  granted: number;
  lasts_ms: number;
}

/** Where a count goes on while no lease can be had. */
export interface OfflineTally {
  /** The last total known, and what has been added here since. */
  total(now: number): number;
  /** What the server has not been told. */
  owed(now: number): number;
  add(amount: number, now: number): void;
  reset(total: number, now: number): void;
}

export interface Lender {
  lease(request: LeaseRequest): Promise<Lease>;
  now(): number;
  /** Without one, a failed lease fails the call. */
  offline?: OfflineTally;
  /** For a process that may end at any moment: it leases no more than each call needs. */
  isExact?: boolean;
}

const ASK_AGAIN_MS = 1000;

/** One holder's share of one meter. Calls draw on a leased block, and the next is fetched before that runs out. */
export class Allowance {
  #used = 0;
  #granted = 0;
  #spent = 0;
  /** Drawn by calls that may yet be refused. */
  #held = 0;
  #waiting = 0;
  #expiresAt = 0;
  #askedAt = 0;
  #isOffline = false;
  #renewing: Promise<void> | undefined;

  constructor(
    public meter: Meter,
    private readonly lender: Lender,
  ) {}

  /** Whether a call of this amount can be judged with no new lease. */
  isReady(amount: number): boolean {
    if (this.#isOffline || this.#isCovered(amount)) return true;
    return this.lender.now() - this.#askedAt < ASK_AGAIN_MS && this.verdict(amount)?.tier === "deny";
  }

  async getReady(amount: number): Promise<void> {
    this.#waiting += amount;
    try {
      await this.#renew(amount);
    } finally {
      this.#waiting -= amount;
    }
  }

  verdict(amount: number): Decision | undefined {
    const { offline } = this.lender;
    if (!offline || !this.#isOffline || this.#isCovered(amount)) {
      return verdictAt(this.meter, this.#used + this.#spent + this.#held + amount);
    }
    const now = this.lender.now();
    if (now - this.#askedAt >= ASK_AGAIN_MS) void this.#renew(0);
    return verdictAt(this.meter, offline.total(now) + this.#held + amount);
  }

  hold(amount: number): void {
    this.#held += amount;
  }

  settle(amount: number, hasRun: boolean): void {
    this.#held = Math.max(0, this.#held - amount);
    if (!hasRun) {
      // A large call that was refused must not go on counting against the other holders.
      if (this.meter.sum) void this.release();
    } else if (this.#isOffline && !this.#isCovered(amount)) {
      this.lender.offline?.add(amount, this.lender.now());
    } else {
      this.#spent += amount;
      const isWorthRenewing = !this.lender.isExact && !this.#isOffline && this.#granted > amount;
      if (isWorthRenewing && this.#spent * 2 >= this.#granted) this.#renew(0).catch(() => {});
    }
  }

  /** True once its lease has run out, and no call depends on it. */
  get isIdle(): boolean {
    const busyUntil = Math.max(this.#expiresAt, this.#askedAt + 2 * ASK_AGAIN_MS);
    return this.lender.now() >= busyUntil && this.#held + this.#waiting === 0 && !this.#renewing;
  }

  /** Gives back what is unspent. Never rejects: a lease that is not given back just counts as used. */
  async release(): Promise<void> {
    while (this.#renewing) await this.#renewing.catch(() => {});
    const isSettled = this.lender.isExact ? this.#granted === this.#spent + this.#held : this.#granted === this.#held;
    if (isSettled) return;
    this.#granted = this.#spent + this.#held;
    await this.#renew(0, 0).catch(() => {});
  }

  #isCovered(amount: number): boolean {
    return this.lender.now() < this.#expiresAt && this.#spent + this.#held + amount <= this.#granted;
  }

  #renew(amount: number, more = this.#nextBlock(amount)): Promise<void> {
    this.#renewing ??= this.#exchange(amount, more).finally(() => {
      this.#renewing = undefined;
    });
    return this.#renewing;
  }

  /** Blocks follow the pace of spending, so a quiet holder keeps little from the others. */
  #nextBlock(amount: number): number {
    return this.lender.isExact ? this.#waiting : this.#waiting + 4 * (this.#spent + amount);
  }

  async #exchange(amount: number, more: number): Promise<void> {
    const { offline } = this.lender;
    const askedAt = this.lender.now();
    const spent = this.#spent;
    const keep = Math.max(this.#held, askedAt < this.#expiresAt ? this.#granted - spent : 0);
    try {
      const owed = offline?.owed(askedAt) ?? 0;
      const request = { spent: spent + owed, keep, need: this.#held + amount, want: this.#held + more };
      const { used, granted, lasts_ms } = await this.lender.lease(request);
      // Calls may have gone on offline while the answer was on its way.
      this.#spent += Math.max(0, (offline?.owed(askedAt) ?? 0) - owed) - spent;
      this.#used = used;
      this.#granted = granted;
      this.#expiresAt = askedAt + lasts_ms;
      this.#isOffline = false;
      offline?.reset(used + granted, askedAt);
    } catch (error) {
      if (!offline) throw error;
      this.#isOffline = true;
    } finally {
      this.#askedAt = this.lender.now();
    }
  }
}
