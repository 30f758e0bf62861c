import { type Bundle, type BundleHead, bundleEtag, HEAD_HEADER } from "@/lib/contracts/bundle";
import { respond } from "@/lib/server/platform/http/respond";
import { type Handler, requestSignal } from "@/lib/server/platform/http/route";
import { longPoll } from "@/lib/server/platform/long-poll";
import { controlsPart, policiesPart } from "./bundle-parts";

export const serveBundle: Handler<"GET /api/v1/bundle"> = async (services, { key, query, http }) => {
  // A proxy that compresses marks the tag as weak.
  const held = http.env.incoming.headers["if-none-match"]?.replace(/^W\//, "");

  const { policies, controls, head, etag } = await longPoll(services.bus, {
    topics: ["agents", "controls", "access"],
    // Nothing announces that a key has run out.
    seconds: Math.min(query.wait, key.expiresAt ? (key.expiresAt.getTime() - Date.now()) / 1000 + 0.01 : Infinity),
    signal: requestSignal(services, http),
    async read() {
      await services.authenticate(http.env.incoming);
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
      return { policies, controls, head, etag: bundleEtag(head) };
    },
    isFinal: ({ etag }) => etag !== held,
  });

  const signed = await services.signer.sign("bundle-head", head);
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
