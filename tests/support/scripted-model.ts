import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const MODEL_KEY = "a-model-key-that-no-filter-would-know";

const PROTOCOLS = {
  openai: {
    path: "/v1/chat/completions",
    env: (url) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: MODEL_KEY }),
    read: ({ messages, tools }, headers) => ({
      key: headers.authorization?.replace("Bearer ", ""),
      system: messages[0].content,
      tools: tools.map((tool) => tool.function.name),
      results: messages.filter(({ role }) => role === "tool").map(({ content }) => content),
    }),
    write: ({ text, calls, isCut }) => ({
      choices: [
        {
          message: {
            role: "assistant",
            content: text,
            tool_calls: calls.map(({ id, name, input }) => ({
              id,
              function: { name, arguments: JSON.stringify(input) },
            })),
          },
          finish_reason: isCut ? "length" : calls.length > 0 ? "tool_calls" : "stop",
        },
      ],
      usage: { prompt_tokens: 100, completion_tokens: 20 },
    }),
  },
  anthropic: {
    path: "/v1/messages",
    env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: MODEL_KEY }),
    read: ({ system, messages, tools }, headers) => ({
      key: headers["x-api-key"],
      system: system[0].text,
      tools: tools.map(({ name }) => name),
      results: messages
        .flatMap(({ content }) => content.filter(({ type }) => type === "tool_result"))
        .map(({ content }) => content),
    }),
    write: ({ text, calls, isCut }) => ({
      type: "message",
      content: [...(text ? [{ type: "text", text }] : []), ...calls.map((call) => ({ type: "tool_use", ...call }))],
      stop_reason: isCut ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn",
      usage: { input_tokens: 100, output_tokens: 20 },
    }),
  },
};

/** A turn that calls one tool. */
export const calling = (name, input, text = undefined) => ({ text, calls: [{ name, input }] });

/**
 * A model on loopback that plays its turns in order, and then repeats the last. A turn is `{ text, calls, isCut }`, or
 * a function of what the model has been sent and of the HTTP response, which may return one.
 */
export async function startScriptedModel(protocolName, turns) {
  const protocol = PROTOCOLS[protocolName];
  const seen = [];
  const server = createServer(async (request, response) => {
    if (request.url !== protocol.path) return void response.writeHead(404).end();
    const number = seen.push(protocol.read(await json(request), request.headers));
    const step = turns[number - 1] ?? turns.at(-1);
    const turn = typeof step === "function" ? step(seen.at(-1), response) : step;
    if (!turn) return;
    const calls = (turn.calls ?? []).map((call, index) => ({ id: `call_${number}_${index}`, ...call }));
    response.setHeader("content-type", "application/json").end(JSON.stringify(protocol.write({ ...turn, calls })));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const env = { GATEHOUSE_MODEL: "scripted", ...protocol.env(`http://127.0.0.1:${server.address().port}`) };
  return { seen, env, close: () => server.close().closeAllConnections() };
}
