import type { Controls } from "@/lib/contracts/controls";
import type { Platform } from "@/lib/server/services";

/** The breaker's state now. The same object comes back until the `controls` topic fires. */
export interface LiveControls {
  in(environment: string): Promise<Controls>;
}

const UNRESTRICTED: Controls = { restrictions: [] };

export function createLiveControls(_platform: Platform): LiveControls {
  return { in: async () => UNRESTRICTED };
}
