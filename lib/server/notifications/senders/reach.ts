import ipaddr from "ipaddr.js";
import { type AddressRange, isInRanges } from "@/lib/server/platform/address-ranges";

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

/** Why a resolved address may not be posted to. Plain http would show the secret in a webhook's address to the internet. */
export function whyUnreachable(
  address: string,
  protocol: string,
  allowed: readonly AddressRange[],
): string | undefined {
  const ip = ipaddr.process(address);
  if (isInRanges(ip, allowed)) return undefined;
  if (ip.range() !== "unicast" || (ip.kind() === "ipv6" && !ip.match(GLOBAL_IPV6))) {
    return `${ip} is not a public address. The operator can allow it in GATEHOUSE_NOTIFY_PRIVATE_ADDRESSES.`;
  }
  return protocol === "https:" ? undefined : "An address on the internet must start with https://.";
}
