import type { IncomingMessage } from "node:http";
import ipaddr from "ipaddr.js";
import { type Address, type AddressRange, isInRanges } from "@/lib/server/platform/address-ranges";

/** Who sent a request. `X-Forwarded-For` is believed only as far as this machine or a trusted proxy wrote it. */
export function clientAddress(
  { socket, headers }: IncomingMessage,
  trustedProxies: readonly AddressRange[] = [],
): Address {
  const own = String(ipaddr.process(socket.localAddress ?? "::1"));
  const isTrusted = (hop: Address) =>
    hop.range() === "loopback" || String(hop) === own || isInRanges(hop, trustedProxies);
  let client = ipaddr.process(socket.remoteAddress ?? "::");
  for (const hop of String(headers["x-forwarded-for"] ?? "")
    .split(",")
    .reverse()) {
    if (!isTrusted(client) || !ipaddr.isValid(hop.trim())) break;
    client = ipaddr.process(hop.trim());
  }
  return client;
}

/** What a client is counted under. One IPv6 subscriber has a whole /64 to choose from. */
export function clientOf(request: IncomingMessage, trustedProxies?: readonly AddressRange[]): string {
  const address = clientAddress(request, trustedProxies);
  return "parts" in address ? address.parts.slice(0, 4).join(":") : String(address);
}
