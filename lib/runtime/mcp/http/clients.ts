import type { Caller } from "@/lib/runtime/mcp/caller";
import type { Gateway } from "@/lib/runtime/mcp/gateway";
import { Session } from "./session";
import { Sessionless } from "./sessionless";

const IDLE_MS = 60 * 60_000;
const MAX_SESSIONS_EACH = 200;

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
