import * as z from "zod";
import { idParams, listOf, timestamp, typedText } from "./common";
import type { Endpoints } from "./endpoint";

const encoded = z
  .string()
  .max(20_000)
  .regex(/^[\w-]*$/, "must be base64url");

function credential<Fields extends z.ZodRawShape>(response: Fields) {
  return z.object({
    id: encoded,
    rawId: encoded,
    type: z.literal("public-key"),
    response: z.object({ clientDataJSON: encoded, ...response }),
  });
}

/** WebAuthn's AuthenticationResponseJSON. */
export const passkeySignature = credential({ authenticatorData: encoded, signature: encoded });
export type PasskeySignature = z.infer<typeof passkeySignature>;

/** WebAuthn's options as JSON, to hand to the browser as they are. */
export const passkeyOptions = z.looseObject({ challenge: z.string() });

export const passkey = z.object({
  id: z.uuid(),
  name: z.string(),
  created_at: timestamp,
  last_used_at: timestamp.nullable(),
});
export type Passkey = z.infer<typeof passkey>;

export const passkeysEndpoints = {
  "GET /api/v1/me/passkeys": { summary: "List your passkeys", access: "approvals.decide", response: listOf(passkey) },
  "POST /api/v1/me/passkeys/options": {
    summary: "Start to register a passkey",
    description: "Takes a signed-in session, and the account's password if it has one.",
    access: "approvals.decide",
    body: z.strictObject({ password: z.string().max(200).optional() }),
    response: z.object({ ticket: z.string(), options: passkeyOptions }),
  },
  "POST /api/v1/me/passkeys": {
    summary: "Register a passkey",
    access: "approvals.decide",
    body: z.strictObject({
      name: typedText(100).min(1, "must not be empty"),
      ticket: encoded,
      credential: credential({ attestationObject: encoded }),
    }),
    response: passkey,
    status: 201,
  },
  "DELETE /api/v1/me/passkeys/{id}": { summary: "Remove a passkey", access: "approvals.decide", params: idParams },
} satisfies Endpoints;
