import { createHash } from "node:crypto";
import type { ApprovalAnswer } from "@/lib/contracts/approvals";
import type { PasskeySignature } from "@/lib/contracts/passkeys";
import type { PersonPrincipal } from "@/lib/server/access/principal";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Services } from "@/lib/server/services";
import { digestOf, type Row } from "./approval-record";

/** Loaded on first use: it is large, and most servers never need it. */
export const webauthn = () => import("@simplewebauthn/server");

export function relyingParty({ publicUrl }: Services) {
  const { origin, hostname } = new URL(publicUrl);
  return { expectedOrigin: origin, expectedRPID: hostname, requireUserVerification: true };
}

/** A signature over this serves for one call, in one request, by one person. */
function challengeFor(person: PersonPrincipal, row: Row): Buffer {
  return createHash("sha256")
    .update(`gatehouse approval\n${row.id}\n${digestOf(row)}\n${person.email}`)
    .digest();
}

export async function signingOptions(services: Services, person: PersonPrincipal, row: Row) {
  const passkeys = await services.db.passkey.findMany({ where: { userId: person.id } });
  if (passkeys.length === 0) {
    throw new Problem("unprocessable", "This call must be signed with a passkey. Add one under Settings, Passkeys.");
  }
  return (await webauthn()).generateAuthenticationOptions({
    rpID: relyingParty(services).expectedRPID,
    challenge: new Uint8Array(challengeFor(person, row)),
    allowCredentials: passkeys.map(({ credentialId }) => ({ id: credentialId })),
    userVerification: "required",
  });
}

/** Gives the signature with its public key, to be kept as proof. */
export async function verifySignature(
  services: Services,
  person: PersonPrincipal,
  row: Row,
  signature: PasskeySignature | undefined,
): Promise<ApprovalAnswer["signature"]> {
  if (!signature) throw new Problem("unprocessable", "This call must be signed with a passkey. Open it in the inbox.");
  const passkey = await services.db.passkey.findFirst({ where: { userId: person.id, credentialId: signature.id } });
  if (!passkey) throw new Problem("unprocessable", "That passkey is not one of yours.");

  const result = await (await webauthn())
    .verifyAuthenticationResponse({
      ...relyingParty(services),
      response: { ...signature, clientExtensionResults: {} },
      expectedChallenge: challengeFor(person, row).toString("base64url"),
      credential: { id: passkey.credentialId, publicKey: passkey.publicKey, counter: Number(passkey.counter) },
    })
    .catch(() => undefined);
  if (!result?.verified) {
    throw new Problem(
      "unprocessable",
      `That is not your passkey's signature over this call, made at ${services.publicUrl}.`,
    );
  }
  const data = { counter: result.authenticationInfo.newCounter, lastUsedAt: new Date() };
  await services.db.passkey.updateMany({ where: { id: passkey.id }, data });
  return { ...signature, public_key: Buffer.from(passkey.publicKey).toString("base64url") };
}
