import { randomUUID } from "node:crypto";
import { CLIENT_CAPABILITIES_META_KEY, ProtocolError, type ServerContext } from "@modelcontextprotocol/server";
import { isObject, type JsonObject } from "@/lib/policy/json";
import type { Exchange } from "@/lib/runtime/mcp/caller";
import { ASKS, type Ask } from "@/lib/runtime/mcp/upstream/link";

/** How long a call that has ended waits for its client to come back. */
const KEPT_MS = 60_000;

interface Question {
  request: { method: string; params: JsonObject };
  resolve(answer: JsonObject): void;
}

/** Calls that wait for their client's next request, by the state that it was handed. */
const suspended = new Map<string, Conversation>();

/**
 * The newer revision has no requests from a server. It answers "input required", and the client repeats its own request
 * with the answers. The call behind it is judged once, and stays open in between.
 */
export function inRounds(
  exchange: Exchange,
  { mcpReq }: ServerContext,
  answer: (exchange: Exchange) => Promise<JsonObject>,
) {
  const state = mcpReq.requestState<string>();
  if (state === undefined) {
    const declared = (mcpReq.envelope as JsonObject | undefined)?.[CLIENT_CAPABILITIES_META_KEY];
    return new Conversation(exchange, isObject(declared) ? declared : {}, answer).round(exchange, {});
  }
  const conversation = suspended.get(state);
  if (conversation?.callerId !== exchange.connection.caller.id)
    throw new ProtocolError(-32602, "Invalid or expired requestState");
  suspended.delete(state);
  return conversation.round(exchange, mcpReq.inputResponses ?? {});
}

class Conversation {
  readonly callerId: string;
  readonly #state = randomUUID();
  readonly #questions = new Map<string, Question>();
  readonly #cancel = new AbortController();
  readonly #outcome: Promise<JsonObject>;
  #current: Exchange;
  #asked = 0;
  #onQuestion: (() => void) | undefined;

  constructor(first: Exchange, capabilities: JsonObject, answer: (exchange: Exchange) => Promise<JsonObject>) {
    this.callerId = first.connection.caller.id;
    this.#current = first;
    this.#outcome = answer({
      ...first,
      signal: this.#cancel.signal,
      notify: (method, params) => this.#current.notify(method, params),
      ask: (method, params) =>
        new Promise((resolve) => {
          const capability = ASKS[method as Ask];
          if (!capabilities[capability]) throw new Error(`The client does not support ${capability}.`);
          this.#questions.set(`question-${++this.#asked}`, { request: { method, params }, resolve });
          this.#onQuestion?.();
        }),
    });
    const forget = () => this.#asked > 0 && setTimeout(() => suspended.delete(this.#state), KEPT_MS).unref();
    this.#outcome.then(forget, forget);
  }

  async round(exchange: Exchange, answers: JsonObject): Promise<JsonObject> {
    this.#current = exchange;
    for (const [key, answer] of Object.entries(answers)) {
      if (!isObject(answer)) continue;
      this.#questions.get(key)?.resolve(answer);
      this.#questions.delete(key);
    }
    const cancel = () => this.#cancel.abort(exchange.signal.reason);
    if (exchange.signal.aborted) cancel();
    exchange.signal.addEventListener("abort", cancel);
    const question = new Promise<undefined>((resolve) => {
      this.#onQuestion = () => resolve(undefined);
      if (this.#questions.size > 0) resolve(undefined);
    });
    const result = await Promise.race([this.#outcome, question]).finally(() =>
      exchange.signal.removeEventListener("abort", cancel),
    );
    if (result) return result;
    suspended.set(this.#state, this);
    const inputRequests = Object.fromEntries([...this.#questions].map(([key, { request }]) => [key, request]));
    return { resultType: "input_required", inputRequests, requestState: this.#state };
  }
}
