import type { Exchange } from "./caller";

/** A server may go on with a call that was cancelled or timed out. */
const ABANDONED_FOR_MS = 60_000;

/** Who is using a server. Its requests and log messages don't say whose call they belong to. */
export class Audience {
  readonly #calls = new Set<{ exchange: Exchange; isAbandoned: boolean }>();

  /** Returns what to call when the call ends. */
  join(exchange: Exchange): (isAbandoned: boolean) => void {
    const call = { exchange, isAbandoned: false };
    this.#calls.add(call);
    return (isAbandoned) => {
      call.isAbandoned = isAbandoned;
      if (isAbandoned) setTimeout(() => this.#calls.delete(call), ABANDONED_FOR_MS).unref();
      else this.#calls.delete(call);
    };
  }

  /** The latest call under way, provided that all are one caller's. */
  sole(): Exchange | undefined {
    const calls = [...this.#calls];
    const callers = new Set(calls.map(({ exchange }) => exchange.connection.caller.id));
    return callers.size === 1 ? calls.findLast(({ isAbandoned }) => !isAbandoned)?.exchange : undefined;
  }
}
