import type { Controls, Restriction } from "@/lib/contracts/controls";
import { liveCache } from "@/lib/server/platform/live-cache";
import type { Platform } from "@/lib/server/services";

/** The breaker's state now. The same object comes back until the `controls` topic fires. */
export interface LiveControls {
  in(environment: string): Promise<Controls>;
}

export function createLiveControls({ db, bus }: Platform): LiveControls {
  async function load(environment: string): Promise<Controls> {
    const restrictions = await db.restriction.findMany({
      where: { level: { gt: 0 }, OR: [{ environment }, { environment: null }] },
      select: { scope: true, level: true, reason: true },
      // Every replica must arrive at the same digest.
      orderBy: { id: "asc" },
    });
    return { restrictions: restrictions as Restriction[] };
  }
  return { in: liveCache(bus, ["controls"], load) };
}
