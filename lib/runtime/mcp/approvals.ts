import { canonicalJson } from "@/lib/ledger/canonical";
import { sha256 } from "@/lib/ledger/digest";
import { ApprovalPendingError, RefusedError } from "@/lib/runtime/errors";
import type { Task } from "@/lib/runtime/task";
import { type Exchange, namedRequestId, remember } from "./caller";
import type { Progress } from "./progress";

const MAX_REMEMBERED = 1000;

interface Asked<Value> {
  /** The server knows an approval by its request id, which a retry may not have. */
  task: Task;
  /** Set while a request of the client's is still waiting for it, or running it. */
  outcome?: Promise<Value>;
}

export interface Attempt<Value> {
  exchange: Exchange;
  progress: Progress;
  task: Task;
  tool: string;
  args: unknown;
  perform(task: Task, options: { wait: number; onWaiting(): void }): Promise<Value>;
}

/** Lets an approval outlast the request that asked for it: a retry has a new id, so it is known by what it asks. */
export class Approvals<Value> {
  readonly #asked = new Map<string, Asked<Value>>();

  constructor(private readonly waitMs: number) {}

  async hold({ exchange, progress, task, tool, args, perform }: Attempt<Value>): Promise<Value> {
    const answerBy = performance.now() + this.waitMs;
    const keyOf = () =>
      sha256(canonicalJson([exchange.connection.caller.id, namedRequestId(exchange) ?? null, tool, args]));
    let key = this.#asked.size > 0 ? keyOf() : undefined;
    let earlier = key === undefined ? undefined : this.#asked.get(key);

    // A client that gave up without saying so has left its first request waiting. Both get the one run's result.
    while (key !== undefined && earlier?.outcome) {
      progress.awaitApprover();
      try {
        return await earlier.outcome;
      } catch (error) {
        if (!isStillOpen(error)) throw error;
        earlier = this.#asked.get(key);
      }
    }

    const asked: Asked<Value> = { task: earlier?.task ?? task };
    const onWaiting = () => {
      key ??= keyOf();
      remember(this.#asked, key, asked, MAX_REMEMBERED);
      progress.awaitApprover();
    };
    asked.outcome = perform(asked.task, { wait: Math.max(0, answerBy - performance.now()), onWaiting });
    if (key !== undefined && earlier) this.#asked.set(key, asked);
    let isOver = true;
    try {
      return await asked.outcome;
    } catch (error) {
      isOver = !isStillOpen(error);
      throw error;
    } finally {
      asked.outcome = undefined;
      if (isOver && key !== undefined && this.#asked.get(key) === asked) this.#asked.delete(key);
    }
  }
}

function isStillOpen(error: unknown): boolean {
  return (
    error instanceof ApprovalPendingError ||
    (error instanceof RefusedError && /^(?:cancelled|unavailable)$/.test(error.code))
  );
}
