import ipaddr from "ipaddr.js";
import { BOUNDS } from "@/lib/policy/bounds";
import { count, quote, Refusal } from "@/lib/policy/refusal";

export interface Address {
  /** Lower-case punycode with no last dot, or an IP address in its one canonical form. */
  readonly host: string;
  readonly port: number;
  readonly isDefaultPort: boolean;
  /** Loopback, private, link-local and the like. */
  readonly isLocal: boolean;
}

/** A name that the WHATWG parser would only put in lower case: its last label starts with a letter, so it is no number. */
const PLAIN_URL = /^https?:\/\/((?:[A-Za-z0-9-]+\.)+[A-Za-z][A-Za-z0-9-]*)(?:[/?#][!-~]*)?$/;
/** Programs disagree on where the host ends when it is followed by a backslash, or holds a control character. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it looks for
const AMBIGUOUS = /[\u0000-\u001f\u007f]|^[^/?#]*\\/;

export function parseUrl(text: string): Address {
  if (text.length > BOUNDS.urlCharacters) {
    throw new Refusal(`The URL is longer than ${count(BOUNDS.urlCharacters)} characters.`);
  }
  const plain = PLAIN_URL.exec(text)?.[1]?.toLowerCase();
  if (plain !== undefined && !plain.includes("xn--")) {
    return { host: plain, port: text[4] === "s" ? 443 : 80, isDefaultPort: true, isLocal: isLocalName(plain) };
  }
  // The URL stays out of these reasons, as it may carry a password or a token.
  const url = URL.parse(text);
  if (!url) throw new Refusal("The URL can't be parsed. Give it in full, starting with https://.");
  if (url.protocol !== "http:" && url.protocol !== "https:") {
    throw new Refusal(`Only http and https URLs are allowed, not ${quote(url.protocol)}.`);
  }
  if (AMBIGUOUS.test(text.slice(text.indexOf(":") + 1).replace(/^\/+/, ""))) {
    throw new Refusal(
      "The URL holds a control character, or a backslash by its host, which programs read differently.",
    );
  }
  const host = canonicalHost(url.hostname);
  const port = url.port === "" ? (url.protocol === "https:" ? 443 : 80) : Number(url.port);
  return { host, port, isDefaultPort: url.port === "", isLocal: isLocalHost(host) };
}

/** Takes a `hostname` from the WHATWG parser, which has already unified the spellings of an IPv4 address. */
export function canonicalHost(hostname: string): string {
  if (hostname.startsWith("[")) {
    const address = ipaddr.IPv6.parse(hostname.slice(1, -1));
    return address.isIPv4MappedAddress() ? address.toIPv4Address().toString() : hostname;
  }
  const host = hostname.endsWith(".") ? hostname.slice(0, -1) : hostname;
  if (/^\.|\.\.|\.$|^$/.test(host)) throw new Refusal(`The host ${quote(hostname)} has an empty label.`);
  return host;
}

function isLocalName(host: string): boolean {
  return /(?:^|\.)(?:localhost|localhost\.localdomain|ip6-localhost|ip6-loopback)$/.test(host);
}

const DOCUMENTATION = /^(?:192\.0\.2\.|198\.51\.100\.|203\.0\.113\.|\[2001:db8:)/;

function isLocalHost(host: string): boolean {
  const isIpv6 = host.startsWith("[");
  if (!isIpv6 && !/^[\d.]+$/.test(host)) return isLocalName(host);
  if (DOCUMENTATION.test(host)) return false;
  // Only 2000::/3 is routed; much of the rest embeds an IPv4 address.
  if (isIpv6 && !/^\[[23][\da-f]{3}:/.test(host)) return true;
  return ipaddr.parse(isIpv6 ? host.slice(1, -1) : host).range() !== "unicast";
}
