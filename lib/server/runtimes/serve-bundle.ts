import { type Bundle, type BundleHead, bundleEtag, HEAD_HEADER } from "@/lib/contracts/bundle";
import type { Signed } from "@/lib/ledger/signature";
import type { RuntimePrincipal } from "@/lib/server/access/principal";
import { respond } from "@/lib/server/platform/http/respond";
import { type Handler, requestSignal } from "@/lib/server/platform/http/route";
import { longPoll } from "@/lib/server/platform/long-poll";
import type { Services } from "@/lib/server/services";
import { controlsPart, policiesPart } from "./bundle-parts";

const SHARED_FOR_MS = 100;
const lastSigned = new WeakMap<RuntimePrincipal, { content: string; issuedAt: number; signed: Promise<Signed> }>();

/** The polls that one change wakes share a signature. None gets a head that is older than its own question. */
function signedHead(
  { signer }: Services,
  key: RuntimePrincipal,
  head: BundleHead,
  keyInUse: string,
  askedAt: number,
): Promise<Signed> {
  const content = `${bundleEtag(head)} ${keyInUse}`;
  const last = lastSigned.get(key);
  if (last?.content === content && last.issuedAt > Math.max(askedAt, head.issued_at - SHARED_FOR_MS))
    return last.signed;
  const signed = signer.signHead(head);
  lastSigned.set(key, { content, issuedAt: head.issued_at, signed });
  return signed;
}

export const serveBundle: Handler<"GET /api/v1/bundle"> = async (services, { key, query, http }) => {
  const askedAt = Date.now();
  // A proxy that compresses marks the tag as weak.
  const held = http.incoming.headers["if-none-match"]?.replace(/^W\//, "");
  const signingKey = await services.signer.keyInUse();

  const { policies, controls, head, etag, keyInUse } = await longPoll(services.bus, {
    topics: ["agents", "controls", "access"],
    // Nothing announces that a key has run out.
    seconds: Math.min(query.wait, key.expiresAt ? (key.expiresAt.getTime() - Date.now()) / 1000 + 0.01 : Infinity),
    signal: requestSignal(services, http),
    async read() {
      await services.authenticate(http.incoming);
      // Dated before the read, so that a head never vouches for a state later than it saw.
      const issued_at = Date.now();
      const [policies, controls] = await Promise.all([policiesPart(services, key), controlsPart(services, key)]);
      const head: BundleHead = {
        environment: key.environment,
        key_hash: key.tokenHash,
        issued_at,
        policies_digest: policies.digest,
        controls_digest: controls.digest,
      };
      return { policies, controls, head, etag: bundleEtag(head), keyInUse: await services.signer.keyInUse() };
    },
    // A head under the new signing key is what makes a runtime refuse the old one.
    isFinal: ({ etag, keyInUse }) => etag !== held || keyInUse !== signingKey,
  });

  const signed = await signedHead(services, key, head, keyInUse, askedAt);
  if (etag === held) {
    return respond(http, 304, undefined, {
      etag,
      [HEAD_HEADER]: Buffer.from(JSON.stringify(signed)).toString("base64url"),
    });
  }
  const bundle: Bundle = {
    head: signed,
    policies: query.have === policies.digest ? undefined : policies.text,
    controls: controls.text,
  };
  return respond(http, 200, JSON.stringify(bundle), { etag });
};
