import { setTimeout as sleep } from "node:timers/promises";
import type { Services } from "@/lib/server/services";
import { attempt } from "./attempt";
import { fanOut } from "./fan-out";

const MAX_AT_ONCE = 32;
const LOOK_AGAIN_MS = 250;

/** Longer than any attempt. A delivery whose server died is due again after this. */
const LEASE = "30 seconds";

/** One attempt at a time in each lane, so a receiver that hangs holds up only itself. A mail server has four lanes. */
const LANE = "concat(channel_id, device_id, hashtext(recipient) & 3)";

const CLAIM = `
  UPDATE notification_deliveries SET attempts = attempts + 1, due_at = now() + interval '${LEASE}'
  WHERE due_at <= now() AND id IN (
    SELECT min(id) FROM notification_deliveries WHERE due_at <= now() AND ${LANE} <> ALL($1)
    GROUP BY ${LANE} ORDER BY 1 LIMIT $2)
  RETURNING id, ${LANE} AS lane`;

/** Sends until nothing is due and nothing is under way. */
export async function dispatch(services: Services): Promise<void> {
  const { sql, log, draining } = services;
  const underWay = new Map<string, Promise<unknown>>();
  try {
    while (!draining.aborted) {
      const hadNotices = await fanOut(services);
      const busy = [...underWay.keys()];
      for (const { id, lane } of await sql<{ id: string; lane: string }>(CLAIM, [busy, MAX_AT_ONCE - busy.length])) {
        const sending = attempt(services, BigInt(id))
          .catch((err) => log.warn({ err }, "A delivery could not be recorded, and will be tried again"))
          .finally(() => underWay.delete(lane));
        underWay.set(lane, sending);
      }
      if (hadNotices) continue;
      if (underWay.size > 0) await Promise.race([...underWay.values(), sleep(LOOK_AGAIN_MS)]);
      else if (busy.length === 0) return;
    }
  } finally {
    await Promise.all(underWay.values());
  }
}
