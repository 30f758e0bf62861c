import { once } from "node:events";
import { type IncomingMessage, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import * as z from "zod";
import { listingOf } from "@/lib/policy/entry";
import { parseUrl } from "@/lib/policy/hosts/address";
import { HostTable } from "@/lib/policy/hosts/table";
import type { CallOptions } from "@/lib/runtime/pipeline/types";
import type { Task } from "@/lib/runtime/task";
import { isLoopback, onlyTo, resolveJudged } from "./hosts";
import { Capped, type GuardedRun, type GuardOptions, guardedTool } from "./tool";

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
/** These choose another host, frame the message, or would hide a credential's echo from the scrubbing. */
const RESERVED = /^(?:host|connection|upgrade|expect|content-length|transfer-encoding|accept-encoding|proxy-.*)$/i;
const SHOWN_HEADERS = /^(?:content-(?:type|length|range|encoding)|etag|last-modified|link|location|retry-after)$/;

const input = z.strictObject({
  url: z.string().describe("Starts with https:// or http://."),
  method: z.enum(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]).optional().describe("GET when absent."),
  headers: z.record(z.string(), z.string()).optional(),
  body: z.string().optional(),
});

type Request = z.infer<typeof input>;

/** One request and the redirects that follow from it. */
class Exchange {
  /** Filled as the policy is read, and scrubbed from each result and error. */
  readonly secrets: string[] = [];
  next: Request | undefined;

  constructor(private readonly env: NonNullable<GuardOptions["env"]>) {}

  run = async (request: Request, run: GuardedRun) => {
    const { reach, permit, signal, report } = run;
    const { method = "GET", headers = {}, body } = request;
    const url = new URL(request.url);
    const reserved = Object.keys(headers).find((name) => RESERVED.test(name));
    if (reserved) throw reach.refuse({ url: url.origin }, { reason: `The header ${reserved} can't be set.` });

    const credentials = this.#credentialsFor(url, run);
    const addresses = await resolveJudged(reach, url, permit.decision.tier);
    if (credentials.length > 0 && url.protocol === "http:" && !addresses.every(({ address }) => isLoopback(address))) {
      const reason = `The credential for ${url.host} is only sent over https.`;
      throw reach.refuse({ url: url.origin }, { reason, rule: "credentials" });
    }
    const send = url.protocol === "https:" ? secureRequest : plainRequest;
    const sent = send(url, { method, headers, signal, agent: false, ...onlyTo(addresses) });
    for (const [name, value] of credentials) sent.setHeader(name, value);
    if (!sent.hasHeader("user-agent")) sent.setHeader("user-agent", "gatehouse");
    if (body !== undefined) sent.setHeader("content-length", Buffer.byteLength(body));
    // Once the response has begun, its own stream reports what goes wrong.
    sent.on("error", () => {}).end(body);
    const [response] = (await once(sent, "response")) as [IncomingMessage];

    const received = new Capped(Math.floor(permit.maxOutputBytes * 0.9));
    for await (const chunk of response) {
      received.add(chunk);
      if (received.isCut) break;
    }
    report({ networkBytes: received.bytes + Buffer.byteLength(body ?? "") });
    this.next = this.#redirectOf(request, response, run);
    return {
      status: response.statusCode,
      url: url.href,
      headers: Object.fromEntries(Object.entries(response.headers).filter(([name]) => SHOWN_HEADERS.test(name))),
      body: this.next ? "" : received.text,
      ...(received.isCut && { truncated: true }),
    };
  };

  #credentialsFor(url: URL, { reach }: GuardedRun): [header: string, value: string][] {
    return (reach.policy.document.credentials ?? []).flatMap(({ host, env, header, prefix }) => {
      const secret = this.env[env]?.trim();
      if (secret) this.secrets.push(secret);
      if (!new HostTable(listingOf({ low: [host] }, "credentials", false)).match(parseUrl(url.href))) return [];
      if (!secret) throw new Error(`The credential for ${url.host} is missing: the runtime has no ${env}.`);
      return [[header ?? "authorization", `${prefix ?? (header ? "" : "Bearer")} ${secret}`.trim()]];
    });
  }

  #redirectOf(request: Request, { statusCode = 0, headers }: IncomingMessage, { reach }: GuardedRun) {
    if (!REDIRECTS.includes(statusCode) || headers.location === undefined) return undefined;
    const { location } = headers;
    const url = new URL(location, request.url);
    if (this.secrets.some((secret) => location.includes(secret) || location.includes(encodeURIComponent(secret)))) {
      throw reach.refuse({ url: request.url }, { reason: "The redirect holds a credential.", rule: "credentials" });
    }
    const next = { ...request, url: url.href };
    if (url.origin !== new URL(request.url).origin) {
      const harmless = Object.entries(next.headers ?? {}).filter(([name]) => /^(?:accept|content-type)$/i.test(name));
      if (next.headers) next.headers = Object.fromEntries(harmless);
    }
    if ((statusCode === 303 && next.method !== "HEAD") || (statusCode < 303 && next.method === "POST")) {
      if (next.method) next.method = "GET";
      delete next.body;
    }
    return next;
  }
}

/** Each redirect is a call of its own, so the whole policy judges it, and the log shows it. */
export function httpRequestTool(task: Task, { env = process.env }: GuardOptions) {
  const description = "Sends an HTTP request and returns the response as text. Credentials are added for you.";
  const toolOf = ({ run }: Exchange) => guardedTool(task, { name: "http_request", description, input, run });
  async function call(args: unknown, options?: CallOptions) {
    const exchange = new Exchange(env);
    exchange.secrets.push(...(options?.knownSecrets ?? []));
    const tool = toolOf(exchange);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const result = await tool.call(exchange.next ?? args, { ...options, knownSecrets: exchange.secrets });
      if (!exchange.next) return result;
    }
    throw new Error(`The request was redirected more than ${MAX_REDIRECTS} times.`);
  }
  return { ...toolOf(new Exchange(env)), call };
}
