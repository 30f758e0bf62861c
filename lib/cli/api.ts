import { type ApiClient, createClient } from "@/lib/client";
import { connectionSettings } from "@/lib/runtime/settings";

/** The API at `GATEHOUSE_URL`, as whoever `GATEHOUSE_KEY` is. */
export function apiFromEnvironment(): ApiClient {
  return createClient(connectionSettings());
}
