import type { Services } from "@/lib/server/services";
import type { Route } from "./http/route";

/** Runs from `Change.enqueue`, once, on any replica. Throwing retries it later. */
export type Job = (services: Services, payload: unknown) => Promise<void>;

/** Runs over and over, on one replica at a time. */
export interface Chore {
  name: string;
  everySeconds: number;
  run(services: Services): Promise<void>;
}

export interface Feature {
  routes: Route[];
  jobs?: Record<string, Job>;
  chores?: Chore[];
}
