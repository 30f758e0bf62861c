import type { Answer, RouteName, Sent } from "@/lib/contracts";
import { ApiError } from "./api-error";

export { ApiError };

type Given<Key extends string, Value> = undefined extends Value ? { [K in Key]?: undefined } : { [K in Key]: Value };

export type CallOptions<Name extends RouteName> = Given<"params", Sent<Name, "params">> &
  Given<"body", Sent<Name, "body">> & {
    query?: Sent<Name, "query">;
    headers?: Record<string, string>;
    signal?: AbortSignal;
  };

type CallArguments<Name extends RouteName> =
  object extends CallOptions<Name> ? [options?: CallOptions<Name>] : [options: CallOptions<Name>];

/** A request whose body is already encoded, or whose answer is not JSON. */
export interface RawOptions {
  params?: object;
  query?: object;
  body?: BodyInit;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export interface ApiClient {
  <Name extends RouteName>(name: Name, ...options: CallArguments<Name>): Promise<Answer<Name>>;
  /** Throws on an error status like a typed call; 304 is not one. */
  raw(name: RouteName, options?: RawOptions): Promise<Response>;
  /** For links and event streams. */
  url(name: RouteName, options?: Pick<RawOptions, "params" | "query">): string;
}

export interface ClientOptions {
  /** Empty in the browser, which uses its own origin and cookie. */
  url?: string;
  key?: string;
  fetch?: typeof fetch;
}

const CAUSES: Record<string, string> = {
  ECONNREFUSED: "nothing is listening there",
  ENOTFOUND: "no host has that name",
};

function causeOf({ cause, message }: { cause?: { code?: string; message?: string }; message: string }): string {
  return CAUSES[cause?.code ?? ""] ?? cause?.code ?? cause?.message ?? message;
}

/** Only types come from the contracts, so the client adds no validator to a page or to the CLI's start. */
export function createClient({ url: base = "", key, fetch: send = fetch }: ClientOptions = {}): ApiClient {
  const origin = base.replace(/\/+$/, "");
  const unreachable = (status: number, why: string, cause?: unknown) =>
    new ApiError(
      { status, code: "unreachable", detail: `Can't reach Gatehouse${origin && ` at ${origin}`}: ${why}.` },
      { cause },
    );

  const url: ApiClient["url"] = (name, { params = {}, query = {} } = {}) => {
    const path = name
      .slice(name.indexOf(" ") + 1)
      .replace(/\{(\w+)\}/g, (_, param) => encodeURIComponent(Reflect.get(params, param)));
    const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined)).toString();
    return `${origin}${path}${search && `?${search}`}`;
  };

  const raw: ApiClient["raw"] = async (name, options = {}) => {
    const { body, signal } = options;
    const headers = {
      ...(key && { authorization: `Bearer ${key}` }),
      ...(body !== undefined && { "content-type": "application/json" }),
      ...options.headers,
    };
    const method = name.slice(0, name.indexOf(" "));
    const response = await send(url(name, options), { method, headers, body, signal }).catch((error) => {
      throw signal?.aborted ? error : unreachable(0, causeOf(error), error);
    });
    if (response.ok || response.status === 304) return response;
    if (response.headers.get("content-type")?.startsWith("application/problem+json")) {
      throw new ApiError(await response.json());
    }
    await response.body?.cancel();
    throw unreachable(response.status, `something else answered, with status ${response.status}`);
  };

  const call = async (name: RouteName, options: Omit<RawOptions, "body"> & { body?: unknown } = {}) => {
    const body = options.body === undefined ? undefined : JSON.stringify(options.body);
    const response = await raw(name, { ...options, body });
    if (response.status === 204) return undefined;
    return response.json().catch((error) => {
      throw options.signal?.aborted
        ? error
        : unreachable(response.status, "the answer was cut off or is not JSON", error);
    });
  };

  return Object.assign(call, { raw, url }) as ApiClient;
}
