import { type Decision, decisionAt, stricterOf } from "@/lib/policy/decision";
import { Allowance, type Lender } from "./allowance";
import { amountOf, type Meter, type Per } from "./meters";

export interface MeteredCall {
  caller: { agent: string } & Partial<Record<Per, string>>;
  tool: string;
  args: unknown;
}

/** What the limits make of a call. Its amounts are held until `settle` says whether it was let through. */
export interface Admission {
  exceeded: Decision | undefined;
  settle?(hasRun: boolean): void;
}

/** Names one count. Callers with no user, or no tenant, share the subject "". */
export interface Account {
  agent: string;
  rule: string;
  subject: string;
}

export const SWEEP_EVERY_MS = 5000;

/** All the allowances of one holder: a runtime, or a server that answers `/decide`. */
export class Allowances {
  readonly #open = new Map<string, Allowance>();

  constructor(private readonly lenderFor: (account: Account, meter: Meter) => Lender) {}

  isReady(meters: readonly Meter[], call: MeteredCall): boolean {
    return this.#draws(meters, call).every(([allowance, amount]) => !isCountable(amount) || allowance.isReady(amount));
  }

  /** Another call may take what this fetches, so ask `isReady` again, and `admit` in the same turn. */
  async getReady(meters: readonly Meter[], call: MeteredCall): Promise<void> {
    const short = this.#draws(meters, call).filter(
      ([allowance, amount]) => isCountable(amount) && !allowance.isReady(amount),
    );
    await Promise.all(short.map(([allowance, amount]) => allowance.getReady(amount)));
  }

  admit(meters: readonly Meter[], call: MeteredCall): Admission {
    const draws = this.#draws(meters, call);
    let exceeded: Decision | undefined;
    for (const [allowance, amount] of draws) {
      const verdict = isCountable(amount) ? allowance.verdict(amount) : uncountable(allowance.meter);
      if (verdict) exceeded = exceeded ? stricterOf(exceeded, verdict) : verdict;
    }
    if (exceeded?.tier === "deny") return { exceeded };
    for (const [allowance, amount] of draws) allowance.hold(amount);
    const settle = (hasRun: boolean) => {
      for (const [allowance, amount] of draws.splice(0)) allowance.settle(amount, hasRun);
    };
    return { exceeded, settle };
  }

  /** Gives back the leases that have run out, and forgets them. */
  sweep(): void {
    for (const [key, allowance] of this.#open) {
      if (allowance.isIdle && this.#open.delete(key)) void allowance.release();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map((allowance) => allowance.release()));
  }

  #draws(meters: readonly Meter[], { caller, tool, args }: MeteredCall): [Allowance, number][] {
    const draws: [Allowance, number][] = [];
    for (const meter of meters) {
      const amount = amountOf(meter, tool, args);
      if (amount === 0) continue;
      const subject = caller[meter.per] ?? "";
      const key = `${caller.agent} ${meter.rule} ${meter.windowMs} ${subject}`;
      let allowance = this.#open.get(key);
      if (!allowance) {
        allowance = new Allowance(meter, this.lenderFor({ agent: caller.agent, rule: meter.rule, subject }, meter));
        this.#open.set(key, allowance);
      }
      allowance.meter = meter;
      draws.push([allowance, amount]);
    }
    return draws;
  }
}

/** Past this, adding a small amount would change nothing. */
function isCountable(amount: number): boolean {
  return amount <= 1e15;
}

function uncountable({ rule, sum }: Meter): Decision {
  return decisionAt("deny", `The argument ${sum} must be a number up to 10^15, as a budget adds it up.`, rule);
}
