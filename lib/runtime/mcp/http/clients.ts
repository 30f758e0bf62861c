import { createMcpHandler, type McpHttpHandler } from "@modelcontextprotocol/server";
import { type Caller, Connection } from "@/lib/runtime/mcp/caller";
import type { Gateway } from "@/lib/runtime/mcp/gateway";
import { createServer } from "@/lib/runtime/mcp/serve/server";
import { Session } from "./session";

const IDLE_MS = 60 * 60_000;
const MAX_SESSIONS_EACH = 200;
const CHANGES: Record<string, "toolsChanged" | "promptsChanged" | "resourcesChanged"> = {
  "notifications/tools/list_changed": "toolsChanged",
  "notifications/prompts/list_changed": "promptsChanged",
  "notifications/resources/list_changed": "resourcesChanged",
};

/** Stands for a session in the newer revision, which has none: all that one caller sends until it falls idle. */
export class Sessionless {
  readonly handler: McpHttpHandler;
  readonly connection: Connection;
  usedAt = performance.now();
  open = 0;

  constructor(
    private readonly gateway: Gateway,
    caller: Caller,
    private readonly onClose: () => void,
  ) {
    this.connection = new Connection(caller);
    this.handler = createMcpHandler(() => createServer(gateway, this.connection, "modern"), { legacy: "reject" });
    this.connection.channel = {
      notify: (method) => CHANGES[method] && this.handler.notify[CHANGES[method]](),
      ask: () => Promise.reject(new Error("The client can be asked only during a call.")),
    };
    gateway.connections.add(this.connection);
  }

  close(): Promise<void> {
    this.gateway.connections.delete(this.connection);
    this.onClose();
    return this.handler.close();
  }
}

/** The HTTP side's clients. */
export class Clients {
  readonly #sessions = new Map<string, Session>();
  readonly #sessionless = new Map<string, Sessionless>();
  readonly #sweeper = setInterval(() => this.#closeIdle(), IDLE_MS / 10).unref();

  constructor(private readonly gateway: Gateway) {}

  session(id: string, caller: Caller): Session | undefined {
    const session = this.#sessions.get(id);
    return session?.connection.caller.id === caller.id ? session : undefined;
  }

  /** Most clients never end a session, so a caller's stalest one makes room. */
  async openSession(caller: Caller): Promise<Session> {
    const own = [...this.#sessions.values()].filter(({ connection }) => connection.caller.id === caller.id);
    if (own.length >= MAX_SESSIONS_EACH) await own.sort((a, b) => a.open - b.open || a.usedAt - b.usedAt)[0]?.close();
    const session: Session = new Session(this.gateway, caller, () => this.#sessions.delete(session.id));
    this.#sessions.set(session.id, session);
    await session.start();
    return session;
  }

  sessionless(caller: Caller): Sessionless {
    const client =
      this.#sessionless.get(caller.id) ??
      new Sessionless(this.gateway, caller, () => this.#sessionless.delete(caller.id));
    this.#sessionless.set(caller.id, client);
    return client;
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    await Promise.all(this.#all().map((client) => client.close()));
  }

  #all(): (Session | Sessionless)[] {
    return [...this.#sessions.values(), ...this.#sessionless.values()];
  }

  #closeIdle(): void {
    for (const client of this.#all())
      if (client.open === 0 && performance.now() - client.usedAt > IDLE_MS) void client.close();
  }
}
