import { retryDelay } from "@/lib/runtime/timing";

/** Long enough to gather a batch, short enough for a timeline to feel live. */
const GATHER_MS = 100;

/** Runs one kind of sending, never two at once: soon after a nudge, again after a failure, and at once on demand. */
export class Pump {
  readonly #send: () => Promise<void>;
  #last: Promise<void> = Promise.resolve();
  #queued: Promise<void> | undefined;
  #isScheduled = false;
  #failures = 0;
  #isStopped = false;

  constructor(send: () => Promise<void>) {
    this.#send = send;
  }

  /** Settles with a run that starts after this call. */
  run(): Promise<void> {
    if (!this.#queued) {
      this.#queued = this.#last.then(() => {
        this.#queued = undefined;
        if (this.#isStopped) throw new Error("The connection to Gatehouse was closed.");
        return this.#send();
      });
      this.#last = this.#queued.then(
        () => {
          this.#failures = 0;
        },
        () => {
          this.#failures++;
          this.nudge();
        },
      );
    }
    return this.#queued;
  }

  nudge(): void {
    if (this.#isScheduled || this.#isStopped) return;
    this.#isScheduled = true;
    const run = () => {
      this.#isScheduled = false;
      this.run().catch(() => {});
    };
    setTimeout(run, this.#failures > 0 ? retryDelay(this.#failures) : GATHER_MS).unref();
  }

  stop(): void {
    this.#isStopped = true;
  }
}
