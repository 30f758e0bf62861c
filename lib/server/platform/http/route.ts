import type { IncomingMessage, ServerResponse } from "node:http";
import type { Answer, Api, Received, RouteName } from "@/lib/contracts";
import type { PersonPrincipal, RuntimePrincipal } from "@/lib/server/access/principal";
import type { Services } from "@/lib/server/services";
import type { ANSWERED } from "./respond";

export interface HttpContext {
  incoming: IncomingMessage;
  outgoing: ServerResponse;
  /** Without the query, which may hold what must not be logged. */
  path: string;
}

type Caller<Name extends RouteName> = Api[Name]["access"] extends "public"
  ? unknown
  : Api[Name]["access"] extends "runtime"
    ? { key: RuntimePrincipal }
    : { person: PersonPrincipal };

/** A request that is already authenticated, permitted and validated. */
export type RouteRequest<Name extends RouteName> = Caller<Name> & {
  params: Received<Name, "params">;
  query: Received<Name, "query">;
  body: Api[Name] extends { rawBody: unknown } ? Buffer : Received<Name, "body">;
  http: HttpContext;
};

export type Handler<Name extends RouteName> = (
  services: Services,
  request: RouteRequest<Name>,
) => Promise<typeof ANSWERED | (Answer<Name> extends undefined ? unknown : Answer<Name>)>;

export interface Route {
  name: RouteName;
  handle(services: Services, request: object): Promise<unknown>;
}

export function route<Name extends RouteName>(name: Name, handle: Handler<Name>): Route {
  return { name, handle };
}

/** Aborts when the caller hangs up or the server drains. */
export function requestSignal({ draining }: Services, http: HttpContext): AbortSignal {
  const ended = new AbortController();
  const end = () => ended.abort();
  if (draining.aborted || http.outgoing.closed) end();
  draining.addEventListener("abort", end, { signal: ended.signal });
  http.outgoing.once("close", end);
  return ended.signal;
}
