import { once } from "node:events";
import http, { type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import { useAgent as guardedAgent } from "request-filtering-agent";
import { operatorSettings } from "@/lib/server/notifications/settings";
import type { Services } from "@/lib/server/services";
import { whyUnreachable } from "./reach";
import { SendFailure } from "./send-failure";

const TIMEOUT_SECONDS = 10;
const MAX_ANSWER_BYTES = 16_384;

export interface Reply {
  status: number;
  body: string;
  retryAfterSeconds: number;
}

/** Posts once. The address is judged as the connection is made, so a name can't change in between; no redirect is followed. */
export async function post(
  services: Services,
  address: string,
  body: string | Buffer,
  headers: OutgoingHttpHeaders = {},
): Promise<Reply> {
  const url = new URL(address);
  const agent = guardedAgent(url.href, {
    allowPrivateIPAddress: true,
    allowMetaIPAddress: true,
    filter(ip) {
      const why = whyUnreachable(ip, url.protocol, operatorSettings(services).privateRanges);
      if (why) throw new SendFailure(why, "refused");
      return true;
    },
  });
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  const request = (url.protocol === "https:" ? https : http).request(url, {
    method: "POST",
    agent,
    signal,
    headers: { "Content-Type": "application/json", "User-Agent": "Gatehouse", ...headers },
  });
  try {
    const [response] = (await once(request.on("error", () => {}).end(body), "response")) as [IncomingMessage];
    const retryAfterSeconds = Number(response.headers["retry-after"]) || 0;
    return { status: response.statusCode ?? 0, body: await startOf(response), retryAfterSeconds };
  } catch (error) {
    throw signal.aborted ? new SendFailure(`There was no answer within ${TIMEOUT_SECONDS} s.`, "retry") : error;
  } finally {
    request.destroy();
  }
}

async function startOf(response: IncomingMessage): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of response) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length >= MAX_ANSWER_BYTES) break;
  }
  return bytes.toString("utf8", 0, MAX_ANSWER_BYTES);
}

export function requireSuccess({ status, body, retryAfterSeconds }: Reply, verdict = verdictOn(status)): void {
  if (status >= 200 && status < 300) return;
  // An error page may repeat the secret address, so only a short code, such as Slack's `no_service`, is kept.
  const code = /^[a-z_]{1,60}$/.test(body) ? ` (${body})` : "";
  const redirect = status >= 300 && status < 400 ? " Redirects are not followed." : "";
  throw new SendFailure(`The receiver answered ${status}${code}.${redirect}`, verdict, retryAfterSeconds);
}

function verdictOn(status: number): SendFailure["verdict"] {
  if (status === 410) return "gone";
  return status >= 500 || status === 408 || status === 429 ? "retry" : "refused";
}
