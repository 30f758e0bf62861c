import type { IncomingMessage } from "node:http";
import { holdsRole, type Role } from "@/lib/contracts/roles";
import type { User } from "@/lib/server/platform/generated/client";
import { Problem } from "@/lib/server/platform/http/problem";
import { liveCache } from "@/lib/server/platform/live-cache";
import type { Platform } from "@/lib/server/services";
import type { PersonPrincipal, Principal } from "./principal";
import { isCrossSiteChange, sessionIdIn, sessionSecret } from "./session-cookie";
import { hashToken } from "./tokens";

/** Who sent a request, or a 401. Call it again during a long request, to notice a revocation. */
export type Authenticate = (request: IncomingMessage) => Promise<Principal>;

interface Credential {
  principal: Principal;
  expiresAt: Date | null;
  key?: { id: string; revokedAt: Date | null; lastUsedMs: number };
}

const LAST_USE_PRECISION_MS = 60_000;

export function createAuthenticator({ db, bus, log, secret, publicUrl }: Platform): Authenticate {
  const cookieSecret = sessionSecret(secret);

  const credentialFor = liveCache(bus, ["access"], async (tokenHash): Promise<Credential | undefined> => {
    const key = await db.key.findUnique({ where: { tokenHash }, include: { user: true } });
    if (key) {
      const { id, name, user, environment, agents, expiresAt, revokedAt, lastUsedAt } = key;
      const principal: Principal = user
        ? {
            ...asPerson(user),
            tokenExpiresAt: expiresAt,
            roles: (key.roles as Role[]).filter((role) => holdsRole(user.roles as Role[], role)),
          }
        : {
            kind: "runtime",
            id,
            name,
            tokenHash,
            environment: String(environment),
            agents: new Set(agents),
            expiresAt,
          };
      return { principal, expiresAt, key: { id, revokedAt, lastUsedMs: lastUsedAt?.getTime() ?? 0 } };
    }
    const session = await db.session.findUnique({ where: { tokenHash }, include: { user: true } });
    if (!session) return undefined;
    return { principal: { ...asPerson(session.user), sessionHash: tokenHash }, expiresAt: session.expiresAt };
  });

  async function cookieToken(request: IncomingMessage): Promise<string> {
    const token = await sessionIdIn(request, cookieSecret);
    if (!token) throw new Problem("unauthenticated", "Sign in, or send a key as `Authorization: Bearer KEY`.");
    if (isCrossSiteChange(request, publicUrl)) throw new Problem("forbidden", "This request came from another site.");
    return token;
  }

  return async (request) => {
    const bearer = /^Bearer +(\S+) *$/i.exec(request.headers.authorization ?? "")?.[1];
    const credential = await credentialFor(hashToken(bearer ?? (await cookieToken(request))));
    const now = Date.now();
    const isExpired = credential?.expiresAt && credential.expiresAt.getTime() <= now;
    if (!credential?.key) {
      if (credential && !isExpired) return credential.principal;
      throw new Problem(
        "unauthenticated",
        bearer ? "This key is not known here." : "Your session has ended. Sign in again.",
      );
    }

    const { key } = credential;
    if (key.revokedAt) throw new Problem("key_revoked", `This key was revoked at ${key.revokedAt.toISOString()}.`);
    if (isExpired) throw new Problem("key_revoked", `This key expired at ${credential.expiresAt?.toISOString()}.`);
    if (now - key.lastUsedMs > LAST_USE_PRECISION_MS) {
      key.lastUsedMs = now;
      await db.key
        .updateMany({ where: { id: key.id }, data: { lastUsedAt: new Date(now) } })
        .catch((err) => log.debug({ err }, "Could not note a key's last use"));
    }
    return credential.principal;
  };
}

function asPerson({ id, email, identity, name, roles, groups }: User): PersonPrincipal {
  return { kind: "person", id, email, identity, name, roles: roles as Role[], groups };
}
