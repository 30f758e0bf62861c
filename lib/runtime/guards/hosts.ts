import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { denialFor } from "@/lib/policy/compile";
import { type Decision, decisionAt, isStricter, type Tier } from "@/lib/policy/decision";
import { parseUrl } from "@/lib/policy/hosts/address";
import { judgeUrl } from "@/lib/policy/hosts/judge";
import { Inquiry } from "@/lib/policy/inquiry";
import type { Layer } from "@/lib/policy/layer";
import type { Reach } from "./reach";

export const bareHost = (url: URL) => url.hostname.replace(/^\[|\]$/g, "");
export const isLoopback = (address: string) => ipaddr.process(address).range() === "loopback";

export function judgeHost(layers: readonly Layer[], url: URL): Decision {
  try {
    const inquiry = new Inquiry(layers, undefined, undefined, undefined, undefined);
    judgeUrl(inquiry, url.href);
    return inquiry.decision as Decision;
  } catch (error) {
    return denialFor(error);
  }
}

/**
 * Why a granted name may not be reached at this address. A public address needs no grant of its own, but a stricter
 * pattern still catches it. A local one must be spelt out, and `localhost` stands only for loopback.
 */
export function objectionTo(layers: readonly Layer[], url: URL, address: string, granted: Tier): Decision | undefined {
  const host = address.includes(":") ? `[${address.replace(/%.*/, "")}]` : address;
  const direct = new URL(`${url.protocol}//${host}${url.port && `:${url.port}`}`);
  if (direct.hostname === url.hostname) return undefined;
  const resolved = parseUrl(direct.href);
  const needsGrant = resolved.isLocal && !(parseUrl(url.href).isLocal && isLoopback(address));
  const verdicts = needsGrant ? [judgeHost(layers, direct)] : layers.map(({ hosts }) => hosts?.match(resolved));
  const stricter = verdicts.find((verdict) => verdict && isStricter(verdict.tier, granted));
  const kind = needsGrant ? "a local or private address that the policy doesn't spell out" : "which is restricted";
  const reason = `Contacting ${url.host} is denied: it resolves to ${address}, ${kind}.`;
  return stricter && decisionAt("deny", reason, stricter.rule);
}

/** Resolves a granted host once and judges every answer. Connect with what this returns, and no second look-up happens. */
export async function resolveJudged(reach: Reach, url: URL, granted: Tier): Promise<LookupAddress[]> {
  const addresses = await lookup(bareHost(url), { all: true });
  for (const { address } of addresses) {
    const objection = objectionTo(reach.layers, url, address, granted);
    if (objection) throw reach.refuse({ url: url.origin }, objection);
  }
  const detail = { host: url.host, addresses: addresses.map(({ address }) => address) };
  reach.record({ type: "note", role: "connection", text: `Connecting to ${url.origin}.`, detail });
  return addresses;
}

export function onlyTo(addresses: LookupAddress[]): { lookup: LookupFunction; autoSelectFamily: true } {
  return { lookup: (_host, _options, done) => process.nextTick(done, null, addresses), autoSelectFamily: true };
}
