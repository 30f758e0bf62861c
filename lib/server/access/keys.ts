import type { Received } from "@/lib/contracts";
import type { KeySummary } from "@/lib/contracts/access";
import { holdsRole, type Role } from "@/lib/contracts/roles";
import { formatRuntimeKey } from "@/lib/contracts/runtime-key";
import { requireEnvironment } from "@/lib/server/agents/environments";
import type { Change } from "@/lib/server/platform/change";
import { lock } from "@/lib/server/platform/database";
import type { Key } from "@/lib/server/platform/generated/client";
import { found, Problem } from "@/lib/server/platform/http/problem";
import { wholeList } from "@/lib/server/platform/page";
import { requireRoom } from "@/lib/server/platform/room";
import type { Services } from "@/lib/server/services";
import type { PersonPrincipal } from "./principal";
import { daysFromNow, hashToken, newToken, randomSecret, workingKeys } from "./tokens";

const HINT_LENGTH = 12;
const MAX_WORKING = { tokens: 100, keys: 50_000 };
const ENDED_LISTED_DAYS = 90;

/** Whose keys: a person's own tokens, or with null the runtimes' keys. */
type Owner = string | null;

export async function createRuntimeKey(
  services: Services,
  person: PersonPrincipal,
  request: Received<"POST /api/v1/keys", "body">,
) {
  await requireEnvironment(services.db, request.environment);
  const { name, environment, agents, expires_in_days } = request;
  const fields = { name, environment, agents: [...new Set(agents)], expiresAt: expiryIn(expires_in_days) };
  return addKey(services, person, fields);
}

export function createPersonalToken(
  services: Services,
  person: PersonPrincipal,
  request: Received<"POST /api/v1/me/tokens", "body">,
) {
  const { name, roles = person.roles, expires_in_days } = request;
  const fields = { name, roles, userId: person.id, expiresAt: expiryIn(expires_in_days) };
  return addKey(services, person, fields);
}

function addKey(services: Services, person: PersonPrincipal, fields: KeyFields) {
  const { userId = null } = fields;
  const kind = userId ? "tokens" : "keys";
  return services.change(async (change) => {
    await lock(change.tx, `keys ${userId}`);
    requireRoom(
      await change.tx.key.count({ where: { userId, ...workingKeys() } }),
      MAX_WORKING[kind],
      `working ${kind}`,
    );
    return issueKey(services, change, person, fields);
  });
}

/** The new key has the old one's scope and lifetime. The old one works on for a while, so that it can be swapped out. */
export function rotateKey(
  services: Services,
  person: PersonPrincipal,
  id: string,
  userId: Owner,
  overlapHours: number,
) {
  return services.change(async (change) => {
    const old = found(await change.tx.key.findFirst({ where: { id, userId } }), "such key");
    const now = Date.now();
    const oldEnd = old.expiresAt?.getTime() ?? Infinity;
    if (old.revokedAt || oldEnd <= now)
      throw new Problem("conflict", `${old.name} has ended. Create a new one instead.`);

    const retiresAt = new Date(Math.min(oldEnd, now + overlapHours * 60 * 60 * 1000));
    await change.tx.key.update({ where: { id }, data: { expiresAt: retiresAt } });
    change.recordAction(person, actionOn(old, "rotate"), described({ ...old, expiresAt: retiresAt }));
    const { name, roles, environment, agents } = old;
    const expiresAt = old.expiresAt && new Date(now + oldEnd - old.createdAt.getTime());
    return issueKey(services, change, person, { name, userId, roles, environment, agents, expiresAt });
  });
}

type KeyFields = Pick<Key, "name" | "expiresAt"> & Partial<Pick<Key, "userId" | "roles" | "environment" | "agents">>;

async function issueKey({ signer }: Services, change: Change, person: PersonPrincipal, fields: KeyFields) {
  const lacking = fields.roles?.find((role) => !holdsRole(person.roles, role as Role));
  if (lacking) throw new Problem("forbidden", `A token can't have the role ${lacking}, which you lack.`);

  // Or a leaked token could renew itself for ever.
  const limit = fields.userId ? person.tokenExpiresAt : undefined;
  const expiresAt = limit && (!fields.expiresAt || fields.expiresAt > limit) ? limit : fields.expiresAt;
  const key = fields.userId ? newToken("personal") : formatRuntimeKey(randomSecret(), signer.fingerprint);
  const row = await change.tx.key.create({
    data: { ...fields, expiresAt, tokenHash: hashToken(key), hint: key.slice(0, HINT_LENGTH) },
  });
  change.recordAction(person, actionOn(row, "create"), described(row));
  change.announce("access");
  return { id: row.id, key };
}

function expiryIn(days: number | undefined): Date | null {
  return days === undefined ? null : daysFromNow(days);
}

function actionOn(row: Key, verb: string): string {
  return `${row.userId ? "token" : "key"}.${verb}`;
}

export async function listKeys({ db }: Services, userId: Owner) {
  return wholeList((await db.key.findMany({ where: { userId }, orderBy: { createdAt: "desc" } })).map(presentKey));
}

/** The log keeps their story. */
export async function forgetEndedKeys({ db }: Services): Promise<void> {
  const longAgo = { lt: daysFromNow(-ENDED_LISTED_DAYS) };
  await db.key.deleteMany({ where: { OR: [{ revokedAt: longAgo }, { expiresAt: longAgo }] } });
}

export function revokeKey({ change }: Services, person: PersonPrincipal, id: string, userId: Owner): Promise<void> {
  return change(async ({ tx, recordAction, announce }) => {
    const row = found(await tx.key.findFirst({ where: { id, userId } }), "such key");
    const { count } = await tx.key.updateMany({ where: { id, revokedAt: null }, data: { revokedAt: new Date() } });
    if (count === 0) return;
    recordAction(person, actionOn(row, "revoke"), described(row));
    announce("access");
  });
}

function described({ id, name, roles, agents, environment, expiresAt }: Key) {
  return {
    environment: environment ?? undefined,
    detail: { id, name, roles, agents, expires_at: expiresAt?.toISOString() },
  };
}

function presentKey(row: Key): KeySummary {
  const { id, name, hint, agents, environment } = row;
  return {
    id,
    name,
    hint,
    roles: row.roles as Role[],
    agents,
    environment,
    created_at: row.createdAt.toISOString(),
    expires_at: row.expiresAt?.toISOString() ?? null,
    revoked_at: row.revokedAt?.toISOString() ?? null,
    last_used_at: row.lastUsedAt?.toISOString() ?? null,
  };
}
