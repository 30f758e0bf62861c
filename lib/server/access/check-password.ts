import type { IncomingMessage } from "node:http";
import { RateLimiterPostgres } from "rate-limiter-flexible";
import { sha256 } from "@/lib/ledger/digest";
import type { Transaction } from "@/lib/server/platform/database";
import type { User } from "@/lib/server/platform/generated/client";
import { perServer } from "@/lib/server/platform/per-server";
import type { Services } from "@/lib/server/services";
import { clientOf } from "./client-address";
import { passwordMatches } from "./passwords";
import { refuseOver } from "./throttle";

/** Within the window, over all replicas. One client can't use up an account's, so it can't keep the owner out. */
const WRONG_PASSWORDS = { byClientForAccount: 10, byClient: 50, forAccount: 50, windowSeconds: 300 } as const;
const FAMILIAR_FOR_SECONDS = 30 * 24 * 60 * 60;

const countsOn = perServer(({ pool }) => {
  const counter = (points: number) =>
    new RateLimiterPostgres({
      points,
      duration: WRONG_PASSWORDS.windowSeconds,
      storeClient: pool,
      storeType: "pool",
      tableName: "sign_in_throttles",
      tableCreated: true,
      keyPrefix: "",
    });
  const { byClientForAccount, byClient, forAccount } = WRONG_PASSWORDS;
  return { ofPair: counter(byClientForAccount), ofClient: counter(byClient), ofAccount: counter(forAccount) };
});

/** The person whose password this is. A guess is counted before it is checked, so a burst gets no more tries. */
export async function userWithPassword(
  services: Services,
  request: IncomingMessage,
  email: string,
  password: string,
): Promise<User | null> {
  const { ofPair, ofClient, ofAccount } = countsOn(services);
  const [account, client] = [sha256(email), clientOf(request, services.trustedProxies)];
  const [pair, familiar] = [`${account} ${client}`, `familiar ${account} ${client}`];
  // Where the owner has signed in before, nobody else's guesses count against them.
  const shared = (await ofPair.get(familiar))
    ? []
    : ([
        [ofClient, `client ${client}`],
        [ofAccount, account],
      ] as const);
  for (const [counter, key] of [[ofPair, pair] as const, ...shared]) {
    await counter.consume(key).catch((over) => refuseOver(over, "There were too many wrong passwords."));
  }

  const user = await services.db.user.findUnique({ where: { email } });
  if (!(await passwordMatches(password, user?.passwordHash))) return null;
  await Promise.all([
    ofPair.delete(pair),
    ofPair.set(familiar, 1, FAMILIAR_FOR_SECONDS),
    ...shared.map(([counter, key]) => counter.reward(key)),
  ]);
  return user;
}

/** For someone who has just chosen a new password. */
export async function forgetWrongPasswords(tx: Transaction, email: string): Promise<void> {
  await tx.signInThrottle.deleteMany({ where: { key: { startsWith: sha256(email) } } });
}
