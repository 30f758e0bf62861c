import type { ApiClient } from "@/lib/client";
import type { BundleSource } from "@/lib/runtime/bundle/source";
import type { Limiter } from "@/lib/runtime/limits/limiter";
import type { Journal } from "@/lib/runtime/spool/journal";

/** What all the tasks of one connection share. */
export interface Session {
  /** The runtime's id. */
  id: string;
  /** The key's state folder. Undefined where no disk lasts. */
  folder: string | undefined;
  api: ApiClient;
  source: BundleSource;
  journal: Journal;
  limiter: Limiter;
  /** Fires when the connection starts to close. */
  closing: AbortSignal;
  /** Counts the calls under way, so that closing can wait for their last events. */
  calls: { count: number; onIdle?: () => void };
  warn(message: string): void;
}
