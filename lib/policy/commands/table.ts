import type { Listing } from "@/lib/policy/entry";

export class CommandTable {
  constructor(readonly listing: Listing) {}
}
