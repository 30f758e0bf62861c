import { hostname } from "node:os";
import { sha256 } from "@/lib/ledger/digest";
import { connect } from "@/lib/runtime/connect";
import { WithheldError } from "@/lib/runtime/errors";
import type { Gatehouse } from "@/lib/runtime/gatehouse";
import type { HookRequest, Verdict } from "@/lib/runtime/hooks/protocol";
import type { Connection } from "@/lib/runtime/settings";
import { judgeCall } from "./calls";
import { Conversation } from "./conversation";
import { filterResult } from "./results";

/** While the server can't be reached, only one call in this long is held up by trying. */
const CATCH_UP_EVERY_MS = 30_000;

/** Takes every hook's event for one key through the pipeline. */
export class Governor {
  isConnected = false;
  readonly #conversations = new Map<string, Conversation>();
  #connection: Connection | undefined;
  #gatehouse: Promise<Gatehouse> | undefined;
  #caughtUp: Promise<void> | undefined;
  #caughtUpAt = 0;

  constructor(
    private readonly state: string,
    private readonly folder: string,
  ) {}

  async handle(request: HookRequest, signal: AbortSignal): Promise<Verdict> {
    const { host, agent, origin, connection } = request;
    const gatehouse = await this.#connect(connection);
    const name = sha256(JSON.stringify([connection.key, host, agent, origin.session])).slice(0, 32);
    const conversation = this.#conversations.get(name) ?? new Conversation(gatehouse, `${this.folder}/${name}.json`);
    this.#conversations.set(name, conversation);
    try {
      return await this.#dispatch(conversation, request, signal);
    } finally {
      conversation.save();
    }
  }

  async close(): Promise<void> {
    await (await this.#gatehouse?.catch(() => undefined))?.close();
  }

  async #dispatch(conversation: Conversation, request: HookRequest, signal: AbortSignal): Promise<Verdict> {
    const { event } = request;
    const { gatehouse } = conversation;
    if (event.kind === "call") {
      await this.#catchUp(gatehouse);
      return judgeCall(conversation, request, event, signal);
    }
    if (event.kind === "result") return filterResult(conversation, request, event);
    if (event.kind === "prompt") conversation.begin(request, event.text);
    else if (event.kind === "note") conversation.taskOf(request).note(event);
    else {
      // A copy ends, because a sub-agent or another hook can carry the prompt's work on after its answer.
      const copy = gatehouse.restore(conversation.taskOf(request).save());
      await copy.finish({ output: event.text, error: event.error }).catch((error) => {
        if (!(error instanceof WithheldError)) throw error;
      });
    }
    return {};
  }

  /** A laptop wakes with a dead long poll, and with whatever was published or stopped meanwhile still unknown. */
  #catchUp(gatehouse: Gatehouse): Promise<void> | undefined {
    if (Math.abs(Date.now() - this.#caughtUpAt) > CATCH_UP_EVERY_MS) {
      this.#caughtUpAt = Date.now();
      this.#caughtUp = gatehouse.catchUp();
    }
    return this.#caughtUp;
  }

  #connect(connection: Connection): Promise<Gatehouse> {
    this.#connection ??= connection;
    const { url, key } = this.#connection;
    if (url !== connection.url || key !== connection.key) throw new Error("The background process holds another key.");
    // The same id each time, so that the console lists one runtime and a restriction on it lasts.
    const id = `hooks-${sha256(JSON.stringify([hostname(), this.state, key])).slice(0, 24)}`;
    this.#gatehouse ??= connect({ url, key, id, state: this.state, kind: "hook", name: `Hooks on ${hostname()}` }).then(
      (gatehouse) => {
        this.isConnected = true;
        return gatehouse;
      },
      (error) => {
        this.#gatehouse = undefined;
        throw error;
      },
    );
    return this.#gatehouse;
  }
}
