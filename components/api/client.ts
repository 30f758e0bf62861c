import { createClient } from "@/lib/client";

/** The console's client. When the session has ended it goes to sign-in, which comes back to this address. */
export const api = createClient({
  async fetch(input, init) {
    const response = await fetch(input, init);
    if (response.status !== 401) return response;
    const here = location.pathname + location.search + location.hash;
    location.replace(here === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next: here })}`);
    return response;
  },
});
