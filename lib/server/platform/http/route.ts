import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import type { Answer, Api, Received, RouteName } from "@/lib/contracts";
import type { PersonPrincipal, RuntimePrincipal } from "@/lib/server/access/principal";
import type { Services } from "@/lib/server/services";

export type HttpContext = Context<{ Bindings: HttpBindings }>;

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
) => Promise<Response | (Answer<Name> extends undefined ? unknown : Answer<Name>)>;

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
  if (draining.aborted || http.env.outgoing.closed) end();
  draining.addEventListener("abort", end, { signal: ended.signal });
  http.env.outgoing.once("close", end);
  return ended.signal;
}
