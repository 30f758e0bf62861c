import type { Passkey } from "@/lib/contracts/passkeys";
import { userWithPassword } from "@/lib/server/access/check-password";
import type { PersonPrincipal } from "@/lib/server/access/principal";
import { lock } from "@/lib/server/platform/database";
import type { Passkey as Row } from "@/lib/server/platform/generated/client";
import { found, Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import { requireRoom } from "@/lib/server/platform/room";
import type { Services } from "@/lib/server/services";
import { relyingParty, webauthn } from "./passkey-signatures";

const MAX_PASSKEYS = 20;
const TICKET_MS = 5 * 60_000;

function present({ id, name, createdAt, lastUsedAt }: Row): Passkey {
  return { id, name, created_at: createdAt.toISOString(), last_used_at: lastUsedAt?.toISOString() ?? null };
}

export const listPasskeys: Handler<"GET /api/v1/me/passkeys"> = async ({ db }, { person }) =>
  wholeList((await db.passkey.findMany({ where: { userId: person.id }, orderBy: { createdAt: "asc" } })).map(present));

/** A passkey is there to stop a stolen session or token from approving, so neither is enough to add one. */
export const startRegistration: Handler<"POST /api/v1/me/passkeys/options"> = async (
  services,
  { person, body, http },
) => {
  const { db, vault } = services;
  if (!person.sessionHash) throw new Problem("forbidden", "Sign in to add a passkey. A personal token can't.");
  const { passwordHash } = await db.user.findUniqueOrThrow({ where: { id: person.id } });
  if (passwordHash && !(await userWithPassword(services, http.incoming, person.email, body.password ?? ""))) {
    throw new Problem("unprocessable", "The password is wrong.", {
      errors: [{ path: "password", message: "is wrong" }],
    });
  }
  const passkeys = await db.passkey.findMany({ where: { userId: person.id } });
  const options = await (await webauthn()).generateRegistrationOptions({
    rpName: "Gatehouse",
    rpID: relyingParty(services).expectedRPID,
    userID: new TextEncoder().encode(person.id),
    userName: person.email,
    userDisplayName: person.name,
    excludeCredentials: passkeys.map(({ credentialId }) => ({ id: credentialId })),
    authenticatorSelection: { residentKey: "preferred", userVerification: "required" },
  });
  const ticket = vault.seal(
    `passkey ${person.sessionHash}`,
    JSON.stringify([options.challenge, Date.now() + TICKET_MS]),
  );
  return { ticket, options: { ...options } };
};

function challengeIn({ vault }: Services, person: PersonPrincipal, ticket: string): string {
  const [challenge, expiry] = JSON.parse(vault.open(`passkey ${person.sessionHash}`, ticket));
  if (Date.now() > expiry) throw new Error("It took too long");
  return challenge;
}

export const registerPasskey: Handler<"POST /api/v1/me/passkeys"> = async (services, { person, body }) => {
  const result = await (await webauthn())
    .verifyRegistrationResponse({
      ...relyingParty(services),
      response: { ...body.credential, clientExtensionResults: {} },
      expectedChallenge: (challenge) => challenge === challengeIn(services, person, body.ticket),
    })
    .catch(() => undefined);
  if (!result?.verified) {
    throw new Problem("unprocessable", `The passkey could not be verified. Start again, at ${services.publicUrl}.`);
  }
  const { id: credentialId, publicKey, counter } = result.registrationInfo.credential;
  return services.change(async ({ tx, recordAction, announce }) => {
    await lock(tx, `passkeys ${person.id}`);
    requireRoom(await tx.passkey.count({ where: { userId: person.id } }), MAX_PASSKEYS, "passkeys of yours");
    const data = { credentialId, publicKey, counter, name: body.name, userId: person.id };
    const [row] = await tx.passkey.createManyAndReturn({ data, skipDuplicates: true });
    if (!row) throw new Problem("conflict", "That passkey is registered already.");
    recordAction(person, "passkey.add", { detail: { id: row.id, name: row.name } });
    announce("settings");
    return present(row);
  });
};

export const removePasskey: Handler<"DELETE /api/v1/me/passkeys/{id}"> = ({ change }, { person, params }) =>
  change(async ({ tx, recordAction, announce }) => {
    const where = { id: params.id, userId: person.id };
    const { id, name } = found(await tx.passkey.findFirst({ where }), "such passkey of yours");
    await tx.passkey.deleteMany({ where });
    recordAction(person, "passkey.remove", { detail: { id, name } });
    announce("settings");
  });
