import { RateLimiterMemory, RateLimiterRes } from "rate-limiter-flexible";
import { Problem } from "@/lib/server/platform/http/problem";
import { perServer } from "@/lib/server/platform/per-server";
import type { Services } from "@/lib/server/services";

/** A minute, on one replica: by each runtime key, each person and each address that is not signed in. */
const RATE_LIMITS = { runtime: 3_000_000, person: 30_000, stranger: 600, pages: 3000, testNotice: 30 } as const;

type Kind = keyof typeof RATE_LIMITS;

const limitersOn = perServer(() => {
  const limiters = Object.entries(RATE_LIMITS).map(([kind, points]) => [
    kind,
    new RateLimiterMemory({ points, duration: 60 }),
  ]);
  return Object.fromEntries(limiters) as Record<Kind, RateLimiterMemory>;
});

export function limitRate(services: Services, kind: Kind, id: string): Promise<unknown> {
  return limitersOn(services)
    [kind].consume(id)
    .catch((over) => refuseOver(over, `There were more than ${RATE_LIMITS[kind]} requests in a minute.`));
}

export function refuseOver(over: unknown, why: string): never {
  if (!(over instanceof RateLimiterRes)) throw over;
  const retryAfterSeconds = Math.max(1, Math.ceil(over.msBeforeNext / 1000));
  throw new Problem("rate_limited", `${why} Try again in ${retryAfterSeconds} s.`, { retryAfterSeconds });
}
