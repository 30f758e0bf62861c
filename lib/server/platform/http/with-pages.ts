import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { bodyLimits } from "@/lib/contracts/endpoint";
import { clientAddress, clientOf } from "@/lib/server/access/client-address";
import { limitRate } from "@/lib/server/access/throttle";
import type { Services } from "@/lib/server/services";
import { refuse } from "./app";
import { readBytes } from "./body";
import { Problem } from "./problem";

/** Answers a request whose body has been read. */
export type Pages = (incoming: IncomingMessage, outgoing: ServerResponse, body: Buffer) => Promise<unknown>;

const API_PATH = /^\/(?:api\/(?!auth\/)|access\/v1\/|v1\/|\.well-known\/authzen|(?:healthz|readyz|metrics)(?:\?|$))/;
const { bytes: MAX_BODY } = bodyLimits({});

/** Gives the console every path that is not the API's. Anyone may ask for a page, so it gets the API's kind of limits. */
export function withPages(services: Services, api: RequestListener, pages: Pages): RequestListener {
  const { trustedProxies, log } = services;

  async function servePage(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    try {
      const isAsset = incoming.url?.startsWith("/_next/static/");
      if (!isAsset) await limitRate(services, "pages", clientOf(incoming, trustedProxies));
      // The console signs people in through the API, and passes this on.
      incoming.headers["x-forwarded-for"] = String(clientAddress(incoming, trustedProxies));
      await pages(incoming, outgoing, await readBytes(incoming, MAX_BODY));
    } catch (err) {
      if (!(err instanceof Problem)) log.error({ err }, "A page failed");
      const problem = err instanceof Problem ? err : new Problem("unavailable", "The console failed. Try again.");
      refuse({ incoming, outgoing }, problem);
    }
  }

  return (incoming, outgoing) => (API_PATH.test(incoming.url ?? "") ? api : servePage)(incoming, outgoing);
}
