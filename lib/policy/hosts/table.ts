import { appendTo, type Entry, entryAt, type Listing, strictest } from "@/lib/policy/entry";
import { Refusal } from "@/lib/policy/refusal";
import { type Address, canonicalHost } from "./address";

interface HostPattern {
  /** A host, `.suffix` for `*.suffix`, or "" for `*`. */
  readonly key: string;
  readonly port: number | "*" | undefined;
}

const PATTERN = /^(?:\*|(\*\.)?([^\s*:/\\@?#[\]]+|\[[\da-f:.]+\]))(?::(\d{1,5}|\*))?$/i;

export function parseHostPattern(text: string): HostPattern {
  const [whole, wildcard, name, port] = PATTERN.exec(text) ?? [];
  if (
    !whole ||
    Number(port) > 65_535 ||
    (name !== undefined && !URL.canParse(`http://${wildcard ? "a." : ""}${name}`))
  ) {
    throw new Refusal("Write a name, *.name or *, with an optional :port and no scheme or path.");
  }
  const host = name === undefined ? "" : canonicalHost(new URL(`http://${name}`).hostname);
  return { key: wildcard ? `.${host}` : host, port: port === undefined || port === "*" ? port : Number(port) };
}

export class HostTable {
  private readonly byKey = new Map<string, { port: HostPattern["port"]; entry: Entry }[]>();
  private readonly hasAnyHost: boolean;
  private readonly longestKey: number;
  private readonly fallback: Entry | undefined;
  private readonly localFallback: Entry | undefined;

  constructor({ entries, fallback }: Listing) {
    let longestKey = 0;
    for (const entry of entries) {
      const { key, port } = parseHostPattern(entry.pattern);
      appendTo(this.byKey, key, { port: port ?? (entry.tier === "deny" || !fallback ? "*" : undefined), entry });
      longestKey = Math.max(longestKey, key.length);
    }
    this.longestKey = longestKey;
    this.hasAnyHost = this.byKey.has("");
    this.fallback = fallback;
    this.localFallback = fallback && entryAt("deny", fallback.rule.replace(/\.otherwise$/, ""));
  }

  lookUp(address: Address): Entry | undefined {
    return this.match(address) ?? (address.isLocal ? this.localFallback : this.fallback);
  }

  match(address: Address): Entry | undefined {
    const { host } = address;
    let found = this.matchKey(host, address);
    for (let dot = host.indexOf(".", host.length - this.longestKey); dot >= 0; dot = host.indexOf(".", dot + 1)) {
      found = strictest(found, this.matchKey(host.slice(dot), address));
    }
    if (!this.hasAnyHost) return found;
    const anyHost = this.matchKey("", address);
    // `*` never grants a local address, but it still restricts one.
    const wouldGrantLocal = address.isLocal && !found && this.fallback !== undefined && anyHost?.tier !== "deny";
    return wouldGrantLocal ? undefined : strictest(found, anyHost);
  }

  private matchKey(key: string, address: Address): Entry | undefined {
    const candidates = this.byKey.get(key);
    if (candidates === undefined) return undefined;
    let found: Entry | undefined;
    for (const { port, entry } of candidates) {
      const fits = port === undefined ? address.isDefaultPort : port === "*" || port === address.port;
      if (fits) found = strictest(found, entry);
    }
    return found;
  }
}
