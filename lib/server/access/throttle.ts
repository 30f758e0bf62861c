import { RateLimiterMemory, RateLimiterPostgres, RateLimiterRes } from "rate-limiter-flexible";
import { sha256 } from "@/lib/ledger/digest";
import { Problem } from "@/lib/server/platform/http/problem";
import { perServer } from "@/lib/server/platform/per-server";
import type { Services } from "@/lib/server/services";

/** Requests a minute to one replica: by each runtime key, by each person, and by all who are not signed in. */
export const RATE_LIMITS = { runtime: 3_000_000, person: 30_000, stranger: 600 } as const;

const WRONG_PASSWORDS = { points: 10, duration: 5 * 60 };

const limitersOn = perServer(({ pool }) => ({
  runtime: new RateLimiterMemory({ points: RATE_LIMITS.runtime, duration: 60 }),
  person: new RateLimiterMemory({ points: RATE_LIMITS.person, duration: 60 }),
  stranger: new RateLimiterMemory({ points: RATE_LIMITS.stranger, duration: 60 }),
  passwords: new RateLimiterPostgres({
    ...WRONG_PASSWORDS,
    storeClient: pool,
    storeType: "pool",
    tableName: "sign_in_throttles",
    tableCreated: true,
    keyPrefix: "",
  }),
}));

export function limitRate(services: Services, kind: keyof typeof RATE_LIMITS, id: string): Promise<unknown> {
  return limitersOn(services)
    [kind].consume(id)
    .catch((over) => refuse(over, `There were more than ${RATE_LIMITS[kind]} requests in a minute.`));
}

export function throttleKey(email: string): string {
  return sha256(email);
}

/** Counts the guess before checking it, so that guesses sent all at once get no more tries. A right one clears the count. */
export async function throttledGuess<Found>(
  services: Services,
  email: string,
  guess: () => Promise<Found>,
): Promise<Found> {
  const { passwords } = limitersOn(services);
  await passwords.consume(throttleKey(email)).catch((over) => refuse(over, "There were too many wrong passwords."));
  const found = await guess();
  if (found) await passwords.delete(throttleKey(email));
  return found;
}

function refuse(over: unknown, why: string): never {
  if (!(over instanceof RateLimiterRes)) throw over;
  const retryAfterSeconds = Math.max(1, Math.ceil(over.msBeforeNext / 1000));
  throw new Problem("rate_limited", `${why} Try again in ${retryAfterSeconds} s.`, { retryAfterSeconds });
}
