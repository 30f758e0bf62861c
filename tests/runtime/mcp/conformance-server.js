// The tools, resources and prompts that the conformance scenarios ask for, on loopback. It prints its address.
import { randomUUID } from "node:crypto";
import { serve } from "@hono/node-server";
import {
  fromJsonSchema,
  hostHeaderValidationResponse,
  localhostAllowedHostnames,
  McpServer,
  ResourceTemplate,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import * as z from "zod";

const text = (words) => ({ type: "text", text: words });
const image = { type: "image", data: btoa("a picture"), mimeType: "image/png" };
const embedded = (uri) => ({ type: "resource", resource: { uri, mimeType: "text/plain", text: "Embedded." } });
const titled = ["a", "b"].map((value) => ({ const: value, title: value.toUpperCase() }));
const choice = { type: "string", enum: ["a", "b"] };

const asking =
  (properties) =>
  async (_args, { mcpReq }) => {
    const answer = await mcpReq.send({
      method: "elicitation/create",
      params: { message: "Fill this in.", requestedSchema: { type: "object", properties } },
    });
    return [text(JSON.stringify(answer))];
  };

const TOOLS = {
  test_simple_text: () => [text("Some text.")],
  test_reconnection: () => [text("Still here.")],
  test_image_content: () => [image],
  test_audio_content: () => [{ type: "audio", data: btoa("a sound"), mimeType: "audio/wav" }],
  test_embedded_resource: () => [embedded("test://embedded")],
  test_multiple_content_types: () => [text("Several."), image, embedded("test://embedded")],
  test_error_handling: () => Promise.reject(new Error("It failed.")),
  async test_tool_with_logging(_args, { mcpReq }) {
    for (const step of ["Started", "Working", "Done"]) await mcpReq.log("info", step);
    await mcpReq.send({ method: "ping" });
    return [text("Logged.")];
  },
  async test_tool_with_progress(_args, { mcpReq }) {
    const { progressToken } = mcpReq._meta;
    for (const progress of [0, 50, 100])
      await mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress, total: 100 } });
    await mcpReq.send({ method: "ping" });
    return [text("Done.")];
  },
  async test_sampling({ prompt }, { mcpReq }) {
    const params = { messages: [{ role: "user", content: text(prompt) }], maxTokens: 10 };
    return [(await mcpReq.send({ method: "sampling/createMessage", params })).content];
  },
  test_elicitation: asking({ username: { type: "string" }, email: { type: "string" } }),
  test_elicitation_sep1034_defaults: asking({
    name: { type: "string", default: "John Doe" },
    age: { type: "integer", default: 30 },
    score: { type: "number", default: 95.5 },
    status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
    verified: { type: "boolean", default: true },
  }),
  test_elicitation_sep1330_enums: asking({
    untitledSingle: choice,
    titledSingle: { type: "string", oneOf: titled },
    legacyEnum: { ...choice, enumNames: ["A", "B"] },
    untitledMulti: { type: "array", items: choice },
    titledMulti: { type: "array", items: { anyOf: titled } },
  }),
};

const PROMPTS = {
  test_simple_prompt: [[], () => text("A prompt.")],
  test_prompt_with_arguments: [["arg1", "arg2"], ({ arg1, arg2 }) => text(`${arg1} and ${arg2}`)],
  test_prompt_with_embedded_resource: [["resourceUri"], ({ resourceUri }) => embedded(resourceUri)],
  test_prompt_with_image: [[], () => image],
};

function createServer() {
  const capabilities = { logging: {}, completions: {}, resources: { subscribe: true } };
  const server = new McpServer({ name: "conformance", version: "1" }, { capabilities });
  for (const [name, run] of Object.entries(TOOLS)) {
    server.registerTool(name, { description: name, inputSchema: z.looseObject({}) }, async (args, context) => ({
      content: await run(args, context),
    }));
  }
  const inputSchema = fromJsonSchema({
    $schema: "https://json-schema.org/draft/2020-12/schema",
    type: "object",
    $defs: { address: { type: "object" } },
    properties: { address: { $ref: "#/$defs/address" } },
    additionalProperties: false,
  });
  server.registerTool("json_schema_2020_12_tool", { description: "Has a 2020-12 schema.", inputSchema }, () => ({
    content: [],
  }));
  for (const [name, [names, content]] of Object.entries(PROMPTS)) {
    const argsSchema =
      names.length > 0 ? z.object(Object.fromEntries(names.map((argument) => [argument, z.string()]))) : undefined;
    server.registerPrompt(name, { description: name, argsSchema }, (args) => ({
      messages: [{ role: "user", content: content(args) }],
    }));
  }
  const contents = (fields) => (uri) => ({
    contents: [{ uri: uri.href, mimeType: "text/plain", ...fields(uri.href) }],
  });
  server.registerResource(
    "text",
    "test://static-text",
    {},
    contents(() => ({ text: "Text." })),
  );
  server.registerResource(
    "binary",
    "test://static-binary",
    {},
    contents(() => ({ blob: image.data })),
  );
  server.registerResource(
    "data",
    new ResourceTemplate("test://template/{id}/data", {}),
    {},
    contents((uri) => ({ text: uri })),
  );
  for (const method of ["resources/subscribe", "resources/unsubscribe"])
    server.server.setRequestHandler(method, () => ({}));
  server.server.setRequestHandler("completion/complete", () => ({ completion: { values: ["one"] } }));
  return server;
}

const sessions = new Map();

async function transportFor(request) {
  const known = sessions.get(request.headers.get("mcp-session-id"));
  if (known) return known;
  const id = randomUUID();
  sessions.set(id, new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => id }));
  await createServer().connect(sessions.get(id));
  return sessions.get(id);
}

const fetch = async (request) =>
  hostHeaderValidationResponse(request, localhostAllowedHostnames()) ??
  (await transportFor(request)).handleRequest(request);
serve({ fetch, hostname: "127.0.0.1", port: 0 }, ({ port }) => console.log(`http://127.0.0.1:${port}/mcp`));
