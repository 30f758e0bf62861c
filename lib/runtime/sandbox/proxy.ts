import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { connect, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { messageOf, RefusedError } from "@/lib/runtime/errors";
import { bareHost, judgeHost, onlyTo, resolveJudged } from "@/lib/runtime/guards/hosts";
import type { Reach } from "@/lib/runtime/guards/reach";
import { OWN_FOLDER } from "./system";

const PORT = 3128;
export const PROXY_SOCKET = `${OWN_FOLDER}/proxy`;

export const PROXY_ENV = {
  ...Object.fromEntries(
    ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"].map((name) => [name, `http://127.0.0.1:${PORT}`]),
  ),
  NO_PROXY: "",
  no_proxy: "",
  NODE_USE_ENV_PROXY: "1",
};

/** Runs in the sandbox, whose network has only its own loopback: it joins a port there to the proxy, then starts the command. */
export const BRIDGE = `
const net = require("net"), { pipeline } = require("stream"), [program, ...words] = process.argv.slice(1);
net.createServer({ allowHalfOpen: true }, (near) => {
  pipeline(near, net.connect({ path: "${PROXY_SOCKET}", allowHalfOpen: true }), near, () => {});
}).listen(${PORT}, "127.0.0.1", () => {
  require("child_process").spawn(program, words, { stdio: "inherit" })
    .on("exit", (code, signal) => process.exit(code ?? 128 + require("os").constants.signals[signal]));
});`;

/** The sandbox's only way out. Each connection is judged by the policy of that moment, and logged. */
export class HostProxy {
  readonly #server = createServer({ requestTimeout: 0 });
  readonly #sockets = new Set<Socket>();
  #folder: number | undefined;
  #closedBytes = 0;

  constructor(private readonly reach: Reach) {
    this.#server.maxConnections = 256;
    this.#server.on("request", (asked, answer) => void this.#forward(asked, answer));
    this.#server.on("connect", (asked, socket, head) => void this.#tunnel(asked, socket as Socket, head));
    this.#server.on("connection", (socket) => {
      this.#sockets.add(socket);
      socket.on("error", () => {});
      socket.on("close", () => {
        this.#sockets.delete(socket);
        this.#closedBytes += socket.bytesRead + socket.bytesWritten;
      });
    });
  }

  get bytes(): number {
    return [...this.#sockets].reduce((sum, socket) => sum + socket.bytesRead + socket.bytesWritten, this.#closedBytes);
  }

  /** Listens on `proxy` in the folder, which is named by its descriptor as a socket's path must be short. */
  async listen(folder: string): Promise<void> {
    this.#folder = openSync(folder, "r");
    await once(this.#server.listen(`/proc/self/fd/${this.#folder}/proxy`), "listening");
  }

  async close(): Promise<void> {
    for (const socket of this.#sockets) socket.destroy();
    await new Promise((resolve) => this.#server.close(resolve));
    if (this.#folder !== undefined) closeSync(this.#folder);
  }

  async #admit(url: URL) {
    const reach = this.reach.renewed();
    const decision = judgeHost(reach.layers, url);
    if (decision.tier !== "low") throw reach.refuse({ url: url.origin }, decision);
    return onlyTo(await resolveJudged(reach, url, "low"));
  }

  async #forward(asked: IncomingMessage, answer: ServerResponse): Promise<void> {
    const fail = (error: unknown) => {
      if (answer.headersSent) answer.destroy();
      else answer.writeHead(statusOf(error), { connection: "close" }).end(`${messageOf(error)}\n`);
    };
    try {
      const url = new URL(asked.url ?? "");
      const pinned = await this.#admit(url);
      if (answer.destroyed) return;
      const passed = Object.entries(asked.headers).filter(([name]) => !/^(?:proxy-|connection$|upgrade$)/.test(name));
      const headers = { ...Object.fromEntries(passed), host: url.host };
      const sent = request(url, { method: asked.method, headers, agent: false, ...pinned }).on("error", fail);
      answer.on("close", () => sent.destroy());
      asked.pipe(sent);
      const [response] = (await once(sent, "response")) as [IncomingMessage];
      pipeline(response, answer.writeHead(response.statusCode ?? 502, response.headers), () => {});
    } catch (error) {
      if (!answer.writableEnded) fail(error);
    }
  }

  async #tunnel(asked: IncomingMessage, socket: Socket, head: Buffer): Promise<void> {
    try {
      const url = new URL(`${asked.url?.endsWith(":80") ? "http" : "https"}://${asked.url}`);
      const pinned = await this.#admit(url);
      if (socket.destroyed) return;
      const port = Number(url.port || (url.protocol === "http:" ? 80 : 443));
      const far = connect({ host: bareHost(url), port, ...pinned });
      socket.on("close", () => far.destroy());
      await once(far, "connect");
      socket.write("HTTP/1.1 200 Connected\r\n\r\n");
      far.write(head);
      pipeline(socket, far, socket, () => {});
    } catch (error) {
      socket.end(`HTTP/1.1 ${statusOf(error)} Not connected\r\nConnection: close\r\n\r\n${messageOf(error)}\n`);
    }
  }
}

const statusOf = (error: unknown) => (error instanceof RefusedError ? 403 : 502);
