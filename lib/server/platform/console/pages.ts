import { Agent } from "node:http";
import type { Socket } from "node:net";
import { join } from "node:path";
import { Readable } from "node:stream";
import { Worker } from "node:worker_threads";
import { createProxyServer, proxyUpgrade } from "httpxy";
import { sessionSecret } from "@/lib/server/access/session-cookie";
import type { Pages } from "@/lib/server/platform/http/with-pages";
import type { Logger } from "@/lib/server/platform/log";
import { OperatorError } from "@/lib/server/platform/operator-error";
import type { HttpServer } from "@/lib/server/platform/startup/http-server";
import type { ThreadOptions } from "./thread";

export type ConsoleMode = "built" | "dev" | "off";

interface ConsoleOptions {
  mode: ConsoleMode;
  packageRoot: string;
  publicUrl: string;
  secret: string;
  http: HttpServer;
  log: Logger;
}

/**
 * Next.js gets a thread of its own: a page being drawn would hold up decisions, and Next wraps every promise, timer and
 * date in the thread that loads it.
 */
export async function openConsole(options: ConsoleOptions): Promise<Pages> {
  const { mode, http } = options;
  if (mode === "off") return async (_request, response) => response.writeHead(404).end("The console is turned off.\n");

  // One that has ended is started again for the next page.
  let running: Promise<string> | undefined;
  const threadUrl = () => (running ??= startThread(options, () => (running = undefined)));
  const firstUrl = await threadUrl();
  if (mode === "dev") {
    http.server.on("upgrade", (request, socket, head) =>
      proxyUpgrade(firstUrl, request, socket as Socket, head).catch(() => socket.destroy()),
    );
  }

  // The library's own agent has 256 sockets, which as many slow senders would hold.
  const proxy = createProxyServer({ agent: new Agent({ keepAlive: true }) });
  return async (request, response, body) =>
    proxy.web(request, response, { target: await threadUrl(), buffer: Readable.from(body) });
}

/** Gives the address on loopback at which the thread answers. */
function startThread(options: ConsoleOptions, onExit: () => void): Promise<string> {
  const { mode, packageRoot, publicUrl, secret, http, log } = options;
  const thread = new Worker(join(packageRoot, "dist/server/console-thread.js"), {
    workerData: { dev: mode === "dev", packageRoot, browserUrl: http.browserUrl } satisfies ThreadOptions,
    env: {
      ...process.env,
      NODE_ENV: mode === "dev" ? "development" : "production",
      NEXT_TELEMETRY_DISABLED: "1",
      NEXTAUTH_URL: publicUrl,
      NEXTAUTH_SECRET: sessionSecret(secret),
      GATEHOUSE_INTERNAL_URL: http.localUrl,
    },
    resourceLimits: { maxYoungGenerationSizeMb: 6 },
    // Next's greetings are no part of the server's log. Its errors go to standard error.
    stdout: mode !== "dev",
  });
  thread.stdout.resume();
  return new Promise((resolve, reject) => {
    thread.on("message", resolve);
    thread.on("error", (err) => log.error({ err }, "The console failed"));
    thread.on("exit", () => {
      onExit();
      reject(new OperatorError("The console did not start. The lines above say why."));
    });
  });
}
