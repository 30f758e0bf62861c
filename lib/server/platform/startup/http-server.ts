import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { errorCode, OperatorError } from "@/lib/server/platform/operator-error";

// Longer than the 60 s of common load balancers, or they reuse a connection just as it closes.
const keepAliveTimeout = 75_000;
const drainMs = 5000;

export type HttpServer = Awaited<ReturnType<typeof listen>>;

/** Takes the port at once, so that a busy one is known first. Requests wait until `serve` is called. */
export async function listen(host: string, port: number) {
  const early: [IncomingMessage, ServerResponse][] = [];
  let listener: RequestListener = (request, response) => early.push([request, response]);
  const server = createServer({ keepAliveTimeout }, (request, response) => listener(request, response));

  await once(server.listen({ host, port, backlog: 4096 }), "listening").catch((error: Error) => {
    throw new OperatorError(
      errorCode(error) === "EADDRINUSE"
        ? `Port ${port} is in use by another program, perhaps another Gatehouse. Stop it, or set PORT to a free port.`
        : `Cannot listen on ${host} port ${port} (${errorCode(error)}). Check HOST and PORT.`,
    );
  });
  const bound = server.address() as AddressInfo;
  const address = ["0.0.0.0", "::"].includes(bound.address) ? "127.0.0.1" : bound.address;
  const localUrl = `http://${isIPv6(address) ? `[${address}]` : address}:${bound.port}`;

  return {
    server,
    localUrl,
    // Passkeys work on localhost, but not on a loopback address.
    browserUrl: new URL(["127.0.0.1", "::1"].includes(address) ? `http://localhost:${bound.port}` : localUrl).origin,

    serve(next: RequestListener) {
      listener = next;
      for (const [request, response] of early.splice(0)) next(request, response);
    },

    /** Stops taking connections, and gives the requests in flight a few seconds to finish. */
    async close() {
      const sweep = setInterval(() => server.closeIdleConnections(), 25);
      const deadline = setTimeout(() => server.closeAllConnections(), drainMs);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}
