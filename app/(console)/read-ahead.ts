import { headers } from "next/headers";
import { internalApi } from "@/app/internal-api";
import type { ApiClient } from "@/lib/client";

/**
 * Reads ahead for the browser, with its cookie, so that a slow link is spared the round trip.
 * A failure gives nothing: the browser then asks by itself, and shows what went wrong.
 */
export async function readAhead<Data>(
  read: (api: ApiClient, options: { headers: Record<string, string> }) => Promise<Data>,
) {
  const given = await headers();
  const passed = Object.fromEntries(["cookie", "x-forwarded-for"].map((name) => [name, given.get(name) ?? ""]));
  return read(internalApi(), { headers: passed }).catch(() => undefined);
}
