import { sha256 } from "./digest";
import type { Signed } from "./signature";

/** The events of one stream from position `first` to `last`, all stored in one month. */
export interface Stretch {
  stream: string;
  month: string;
  first: number;
  last: number;
  /** The hash before `first`, and that of `last`. */
  previous: string;
  hash: string;
}

/** Vouches for the events since the checkpoint before, and through that one's digest for all the earlier ones. */
export interface Checkpoint {
  number: number;
  time: string;
  previous: string | null;
  /** Signed with the rest, so that an edit to the database can't pass a removal off as retention. */
  retention_days: number | null;
  expired_before: string | null;
  stretches: Stretch[];
}

export function checkpointDigest(signed: Signed): string {
  return sha256(signed.payload);
}
