import type { IncomingMessage, ServerResponse } from "node:http";
import { sessionSecret } from "@/lib/server/access/session-cookie";
import type { HttpServer } from "./http-server";

export type ConsoleMode = "built" | "dev" | "off";

interface ConsoleOptions {
  mode: ConsoleMode;
  packageRoot: string;
  publicUrl: string;
  secret: string;
  http: HttpServer;
}

type Pages = (request: IncomingMessage, response: ServerResponse) => Promise<unknown>;

/** Loads Next.js into this process, to answer every path that is not the API's. */
export async function openConsole({ mode, packageRoot, publicUrl, secret, http }: ConsoleOptions): Promise<Pages> {
  if (mode === "off") return async (_request, response) => response.writeHead(404).end("The console is turned off.\n");

  // Next, React and next-auth read these as they load.
  Object.assign(process.env, {
    NODE_ENV: mode === "dev" ? "development" : "production",
    NEXT_TELEMETRY_DISABLED: "1",
    NEXTAUTH_URL: publicUrl,
    NEXTAUTH_SECRET: sessionSecret(secret),
    GATEHOUSE_INTERNAL_URL: http.localUrl,
  });
  const { default: next } = await import("next");
  const { hostname, port } = new URL(http.browserUrl);
  const app = next({
    dev: mode === "dev",
    dir: packageRoot,
    hostname,
    port: Number(port || 80),
    httpServer: http.server,
  });
  await app.prepare();
  return app.getRequestHandler();
}
