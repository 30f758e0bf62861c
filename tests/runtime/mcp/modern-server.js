// A stdio server that turns down the 2025 handshake.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

function createServer() {
  const server = new McpServer({ name: "modern", version: "1" });
  server.registerTool("greet", {}, () => ({ content: [{ type: "text", text: "Hello." }] }));
  return server;
}

serveStdio(createServer, { legacy: "reject" });
