import type { Received } from "@/lib/contracts";
import type { KeySummary } from "@/lib/contracts/access";
import { formatRuntimeKey } from "@/lib/contracts/runtime-key";
import { requireEnvironment } from "@/lib/server/agents/environments";
import type { Key } from "@/lib/server/platform/generated/client";
import { found } from "@/lib/server/platform/http/problem";
import { wholeList } from "@/lib/server/platform/page";
import type { Services } from "@/lib/server/services";
import type { PersonPrincipal } from "./principal";
import { daysFromNow, hashToken, newToken, randomSecret } from "./tokens";

const HINT_LENGTH = 12;

/** Whose keys: a person's own tokens, or with null the runtimes' keys. */
type Owner = string | null;

export async function createRuntimeKey(
  services: Services,
  person: PersonPrincipal,
  request: Received<"POST /api/v1/keys", "body">,
) {
  await requireEnvironment(services.db, request.environment);
  const key = formatRuntimeKey(randomSecret(), services.signer.fingerprint);
  return storeKey(services, person, key, { ...request, agents: [...new Set(request.agents)] });
}

export function createPersonalToken(
  services: Services,
  person: PersonPrincipal,
  request: Received<"POST /api/v1/me/tokens", "body">,
) {
  return storeKey(services, person, newToken("personal"), { ...request, userId: person.id });
}

interface KeyFields {
  name: string;
  expires_in_days?: number;
  userId?: string;
  environment?: string;
  agents?: string[];
}

function storeKey(
  { change }: Services,
  person: PersonPrincipal,
  key: string,
  { expires_in_days, ...fields }: KeyFields,
) {
  return change(async ({ tx, recordAction, announce }) => {
    const expiresAt = expires_in_days === undefined ? null : daysFromNow(expires_in_days);
    const row = await tx.key.create({
      data: { ...fields, tokenHash: hashToken(key), hint: key.slice(0, HINT_LENGTH), expiresAt },
    });
    recordAction(person, row.userId ? "token.create" : "key.create", described(row));
    announce("access");
    return { id: row.id, key };
  });
}

export async function listKeys({ db }: Services, userId: Owner) {
  return wholeList((await db.key.findMany({ where: { userId }, orderBy: { createdAt: "desc" } })).map(presentKey));
}

export function revokeKey({ change }: Services, person: PersonPrincipal, id: string, userId: Owner): Promise<void> {
  return change(async ({ tx, recordAction, announce }) => {
    const row = found(await tx.key.findFirst({ where: { id, userId } }), "such key");
    const { count } = await tx.key.updateMany({ where: { id, revokedAt: null }, data: { revokedAt: new Date() } });
    if (count === 0) return;
    recordAction(person, row.userId ? "token.revoke" : "key.revoke", described(row));
    announce("access");
  });
}

function described({ id, name, agents, environment }: Key) {
  return { environment: environment ?? undefined, detail: { id, name, agents } };
}

function presentKey(row: Key): KeySummary {
  const { id, name, hint, agents, environment } = row;
  return {
    id,
    name,
    hint,
    agents,
    environment,
    created_at: row.createdAt.toISOString(),
    expires_at: row.expiresAt?.toISOString() ?? null,
    revoked_at: row.revokedAt?.toISOString() ?? null,
    last_used_at: row.lastUsedAt?.toISOString() ?? null,
  };
}
