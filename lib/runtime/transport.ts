import type { Agent, IncomingMessage } from "node:http";
import { type ApiClient, createClient } from "@/lib/client";
import type { Connection } from "./settings";

/** The longest that a request asks the server to hold its answer: less than the idle limit of common proxies. */
export const LONG_POLL_SECONDS = 25;

const ANSWER_WITHIN_MS = (LONG_POLL_SECONDS + 10) * 1000;

export interface Transport {
  api: ApiClient;
  /** Its requests don't keep a finished program alive. */
  background: ApiClient;
  /** Ends every request that is under way. */
  close(): void;
}

/**
 * The API over node:http. Node's own fetch takes three times as long to load and four times as long a request, and
 * can't wait without holding the process open.
 */
export function openTransport(connection: Connection): Transport {
  let pool: Agent | undefined;
  let isClosed = false;
  const load = () => (/^https:/i.test(connection.url) ? import("node:https") : import("node:http"));

  const client = (isBackground: boolean) => {
    const send = async (url: string, init: RequestInit): Promise<unknown> => {
      const http = await load();
      // The agent closes idle sockets ahead of the server's Keep-Alive hint only when it has a timeout of its own.
      pool ??= new http.Agent({ keepAlive: true, timeout: 30_000 });
      const headers = init.headers as Record<string, string>;
      const options = { method: init.method, headers, agent: pool, signal: init.signal ?? undefined };
      return new Promise((resolve, reject) => {
        const request = http.request(url, options, (response) => {
          const chunks: Buffer[] = [];
          response.on("data", (chunk) => chunks.push(chunk));
          response.on("end", () => resolve(asResponse(response, Buffer.concat(chunks))));
          response.on("error", reject);
        });
        const silence = setTimeout(() => request.destroy(new Error("no answer in time")), ANSWER_WITHIN_MS);
        silence.unref();
        request.on("close", () => clearTimeout(silence));
        request.on("error", (error: NodeJS.ErrnoException) => {
          // The server closed a kept socket just as it was reused. Every request of a runtime can be repeated.
          if (request.reusedSocket && error.code === "ECONNRESET" && !isClosed) resolve(send(url, init));
          else reject(new Error(error.message, { cause: error }));
        });
        if (isBackground) request.on("socket", (socket) => socket.unref());
        request.end(init.body);
      });
    };
    return createClient({ ...connection, fetch: send as typeof fetch });
  };

  const close = () => {
    isClosed = true;
    pool?.destroy();
  };
  return { api: client(false), background: client(true), close };
}

/** The part of `Response` that the client reads. Making a real one would load fetch after all. */
function asResponse({ statusCode: status = 0, headers }: IncomingMessage, body: Buffer) {
  return {
    status,
    ok: status >= 200 && status < 300,
    headers: { get: (name: string) => headers[name] ?? null },
    json: async () => JSON.parse(body.toString()),
  };
}
