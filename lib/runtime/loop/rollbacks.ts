import { setTimeout as delay } from "node:timers/promises";
import type { ApiClient } from "@/lib/client";
import { messageOf } from "@/lib/runtime/errors";
import type { Gatehouse } from "@/lib/runtime/gatehouse";
import { hasWrites, listWrites, rollBack } from "@/lib/runtime/guards/rollback";
import { backOff, succeedsWithin } from "@/lib/runtime/timing";
import { LONG_POLL_SECONDS } from "@/lib/runtime/transport";

const FIRST_ROUND_WITHIN_MS = 3000;
const LOOK_FOR_WRITES_EVERY_MS = 2000;

export interface RollbackOutcome {
  writeId: string;
  path: string;
  status: "done" | "refused";
  reason?: string;
}

interface Following {
  api: ApiClient;
  signal?: AbortSignal;
  onRollback?(outcome: RollbackOutcome): void;
}

/**
 * Carries out what reviewers ask, until the signal fires. It resolves after a first round, so that a program which
 * ends at once does its part too. A runtime whose state folder holds no backup asks the server nothing.
 */
export async function followRollbacks(gatehouse: Gatehouse, following: Following & { signal: AbortSignal }) {
  if (!gatehouse.stateFolder) return;
  const { signal } = following;
  const first = hasWrites(gatehouse) ? carryOutRollbacks(gatehouse, following) : undefined;
  if (first) await succeedsWithin(FIRST_ROUND_WITHIN_MS, first);

  void (async () => {
    let seen = await first?.catch(() => undefined);
    for (let failures = 0; !signal.aborted; ) {
      try {
        if (!hasWrites(gatehouse)) await delay(LOOK_FOR_WRITES_EVERY_MS, undefined, { signal, ref: false });
        else seen = await carryOutRollbacks(gatehouse, following, seen);
        failures = 0;
      } catch {
        failures++;
      }
      // A server that is shutting down answers at once.
      await backOff(failures, { signal, ref: false });
    }
  })();
}

/** One round. Given the digest that the last one returned, it waits for something new. */
export async function carryOutRollbacks(gatehouse: Gatehouse, following: Following, seen?: string): Promise<string> {
  const { api, signal, onRollback } = following;
  const query = { seen, wait: seen ? LONG_POLL_SECONDS : 0 };
  const { digest, items } = await api("GET /api/v1/rollbacks", { query, signal });
  for (const { id, write_id: writeId } of items) {
    const outcome = signal?.aborted ? undefined : undo(gatehouse, writeId);
    if (!outcome) continue;
    onRollback?.(outcome);
    const body = { status: outcome.status, reason: outcome.reason?.slice(0, 4000) };
    await api("POST /api/v1/rollbacks/{id}/outcome", { params: { id }, body });
  }
  return digest;
}

/** Undefined for a write that was made on another state folder: only a runtime there can answer. */
function undo(gatehouse: Gatehouse, writeId: string): RollbackOutcome | undefined {
  const [write] = listWrites(gatehouse, { writeId });
  if (!write) return undefined;
  try {
    rollBack(gatehouse, { writeId });
    return { writeId, path: write.path, status: "done" };
  } catch (error) {
    return { writeId, path: write.path, status: "refused", reason: messageOf(error) };
  }
}
