import ipaddr from "ipaddr.js";
import * as z from "zod";

export type Address = ReturnType<typeof ipaddr.parse>;
export type AddressRange = ReturnType<typeof ipaddr.parseCIDR>;

const range = z.union(
  [z.cidrv4(), z.cidrv6(), z.ipv4().transform((ip) => `${ip}/32`), z.ipv6().transform((ip) => `${ip}/128`)],
  { error: "must be IP addresses or ranges with commas between, such as 10.0.0.5,192.168.1.0/24" },
);

/** A setting that lists addresses and ranges. */
export const addressRanges = z
  .string()
  .transform((list) => list.split(/[\s,]+/).filter(Boolean))
  .pipe(z.array(range.transform((text) => ipaddr.parseCIDR(text))))
  .default([]);

export function isInRanges(address: Address, ranges: readonly AddressRange[]): boolean {
  return ranges.some((range) => range[0].kind() === address.kind() && address.match(range));
}
