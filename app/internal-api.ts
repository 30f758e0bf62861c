import { createClient } from "@/lib/client";

/** The API of this very process. */
export function internalApi(key?: string) {
  return createClient({ url: process.env.GATEHOUSE_INTERNAL_URL, key });
}
