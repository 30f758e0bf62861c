import { type ApiClient, ApiError } from "@/lib/client";
import type { Draft } from "@/lib/contracts/drafts";
import { mergeTexts } from "./merge-texts";

const SAVE_AFTER_MS = 400;

export interface DraftState {
  /** What the server holds, as far as this page has taken it in. */
  readonly saved: Draft;
  /** What the page shows. */
  readonly source: string;
  /** Someone else's text that touches the same lines. Nothing is saved until the person chooses. */
  readonly conflict?: Draft;
  readonly error?: unknown;
}

/** Keeps a page's text and the server's draft in step. Requests go one at a time, so no answer is ever stale. */
export class DraftSession {
  private state: DraftState;
  private queue: Promise<unknown> = Promise.resolve();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private readonly listeners = new Set<() => void>();
  private readonly params: { environment: string; agent: string };

  constructor(
    private readonly api: ApiClient,
    saved: Draft,
  ) {
    this.state = { saved, source: saved.source };
    this.params = { environment: saved.environment, agent: saved.agent };
  }

  readonly read = () => this.state;

  readonly subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  readonly setSource = (source: string) => {
    this.update({ source });
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sync().catch(() => {}), SAVE_AFTER_MS);
  };

  /** Saves what is unsaved, or else takes in what others saved. Rejects with what `error` then holds. */
  readonly sync = () => this.inTurn(() => this.exchange());

  readonly resolve = (keep: "mine" | "theirs") => {
    const { conflict, source } = this.state;
    if (!conflict) return;
    this.update({ saved: conflict, conflict: undefined });
    this.setSource(keep === "mine" ? source : conflict.source);
  };

  readonly discard = () =>
    this.inTurn(async () => {
      const query = { revision: this.state.saved.revision };
      const saved = await this.api("DELETE /api/v1/drafts/{environment}/{agent}", { params: this.params, query });
      this.update({ saved, source: saved.source, conflict: undefined });
    });

  /** Saves a text that takes in a version which was published meanwhile. */
  readonly rebase = (source: string, version: number) => {
    this.update({ source });
    return this.inTurn(() => this.save(version));
  };

  private async exchange(): Promise<void> {
    if (!this.needsSaving()) return this.takeIn();
    try {
      await this.save();
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "conflict")) throw error;
      await this.takeIn();
      if (this.needsSaving()) await this.exchange();
    }
  }

  private needsSaving(): boolean {
    return this.state.source !== this.state.saved.source && !this.state.conflict;
  }

  private async save(base_version?: number): Promise<void> {
    const body = { source: this.state.source, revision: this.state.saved.revision, base_version };
    this.update({ saved: await this.api("PUT /api/v1/drafts/{environment}/{agent}", { params: this.params, body }) });
  }

  private async takeIn(): Promise<void> {
    const theirs = await this.api("GET /api/v1/drafts/{environment}/{agent}", { params: this.params });
    const merged = mergeTexts(this.state.saved.source, this.state.source, theirs.source);
    this.update(merged === undefined ? { conflict: theirs } : { saved: theirs, source: merged, conflict: undefined });
  }

  private inTurn(work: () => Promise<void>): Promise<DraftState> {
    const turn = this.queue.then(work).then(
      () => this.update({ error: undefined }),
      (error) => {
        this.update({ error });
        throw error;
      },
    );
    this.queue = turn.catch(() => {});
    return turn;
  }

  private update(changes: Partial<DraftState>): DraftState {
    this.state = { ...this.state, ...changes };
    for (const listener of this.listeners) listener();
    return this.state;
  }
}
