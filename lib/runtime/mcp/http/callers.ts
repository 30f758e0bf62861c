import { createRemoteJWKSet, jwtVerify } from "jose";
import * as z from "zod";
import { sha256 } from "@/lib/ledger/digest";
import { identifier } from "@/lib/ledger/event";
import type { CallContext } from "@/lib/policy/decision";
import { parseAt } from "@/lib/policy/import/mcp-servers";
import { ImportError } from "@/lib/policy/import/notes";
import { type Caller, callerWith } from "@/lib/runtime/mcp/caller";
import { expand, readSettings, type Variables } from "@/lib/runtime/mcp/config";

const KEY = /^[!-~]{24,}$/;
const KEY_RULE = "must be 24 or more characters, with no spaces";
const safeUrl = z.url().regex(/^https:|^http:\/\/(?:localhost|127\.0\.0\.1|\[::1\])[:/]/, "must start with https://");

const callersSchema = z.strictObject({
  keys: z
    .array(z.strictObject({ key: z.string(), tenant: identifier.optional(), user: identifier.optional() }))
    .default([]),
  tokens: z
    .strictObject({
      issuer: z.string().min(1),
      audience: z.string().min(1),
      jwks_uri: safeUrl,
      user_claim: z.string().default("sub"),
      tenant_claim: z.string().optional(),
    })
    .optional(),
});

export type CallerSettings = z.infer<typeof callersSchema>;

export function readCallers(file: string, text: string, variables: Variables): CallerSettings {
  return readSettings(file, text, (data) => {
    const settings = parseAt(callersSchema, data.value, [], data);
    const seen = new Set<string>();
    for (const [index, entry] of settings.keys.entries()) {
      const line = data.lineOf(["keys", index, "key"]);
      entry.key = expand(entry.key, variables, line).trim();
      if (!KEY.test(entry.key)) throw new ImportError(`A key ${KEY_RULE}.`, line);
      if (seen.has(entry.key)) throw new ImportError("Two callers have the same key.", line);
      seen.add(entry.key);
    }
    if (seen.size === 0 && !settings.tokens) throw new ImportError('It lets nobody in. Add "keys" or "tokens".');
    return settings;
  });
}

/** Tells who sent a request, from its bearer key or token. */
export class Callers {
  readonly tokens: CallerSettings["tokens"];
  /** By digest, so that the time of a look-up tells nothing of a key. */
  readonly #byKey = new Map<string, Caller>();
  readonly #publicKeys: ReturnType<typeof createRemoteJWKSet> | undefined;

  constructor(
    { keys, tokens }: CallerSettings,
    private readonly shared: CallContext,
  ) {
    for (const { key, ...identity } of keys) this.#byKey.set(sha256(key), callerWith({ ...shared, ...identity }));
    this.tokens = tokens;
    this.#publicKeys = tokens && createRemoteJWKSet(new URL(tokens.jwks_uri));
  }

  /** The caller, or why there is none. */
  identify(authorization: string | undefined): Caller | string | Promise<Caller | string> {
    const bearer = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
    if (!bearer) return "Send a key or a token as Authorization: Bearer.";
    return this.#byKey.get(sha256(bearer)) ?? this.#verify(bearer);
  }

  async #verify(token: string): Promise<Caller | string> {
    if (!this.tokens || !this.#publicKeys || token.split(".").length !== 3)
      return "The gateway does not know this key.";
    const { issuer, audience, user_claim, tenant_claim } = this.tokens;
    try {
      const { payload } = await jwtVerify(token, this.#publicKeys, { issuer, audience, requiredClaims: ["exp"] });
      const context = { ...this.shared };
      for (const [field, claim] of [
        ["user", user_claim],
        ["tenant", tenant_claim],
      ] as const) {
        if (claim === undefined) continue;
        const { data } = identifier.safeParse(payload[claim]);
        if (data === undefined) return `The token's ${claim} claim must be text of 1 to 200 characters.`;
        context[field] = data;
      }
      return callerWith(context);
    } catch (error) {
      return `The token was refused: ${(error as Error).message}.`;
    }
  }
}
