import type { IncomingMessage } from "node:http";
import { parse as parseCookies } from "hono/utils/cookie";
import { decode } from "next-auth/jwt";
import { SESSION_COOKIE } from "@/lib/contracts/session";
import { deriveKey } from "@/lib/server/platform/vault";

/** What next-auth encrypts its cookie with. */
export function sessionSecret(secret: string): string {
  return deriveKey(secret, "session-cookie").toString("hex");
}

export async function sessionIdIn(request: IncomingMessage, cookieSecret: string): Promise<string | undefined> {
  const token = parseCookies(request.headers.cookie ?? "", SESSION_COOKIE)[SESSION_COOKIE];
  const claims = await decode({ token, secret: cookieSecret }).catch(() => null);
  return typeof claims?.sid === "string" ? claims.sid : undefined;
}

/** A browser sends the cookie whichever page asks, so a change must show that it comes from one of ours. */
export function isCrossSiteChange({ method, headers }: IncomingMessage, publicUrl: string): boolean {
  if (method === "GET" || method === "HEAD") return false;
  const { "sec-fetch-site": site, origin, host } = headers;
  if (site) return site !== "same-origin";
  return origin !== publicUrl && origin !== `http://${host}` && origin !== `https://${host}`;
}
