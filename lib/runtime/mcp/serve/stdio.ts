import type { JSONRPCMessage } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { type Caller, type Channel, Connection } from "@/lib/runtime/mcp/caller";
import type { Gateway } from "@/lib/runtime/mcp/gateway";
import { LineTransport } from "@/lib/runtime/mcp/line-transport";
import { CallLane } from "./call-lane";
import { legacyRevision, modernRevision } from "./revisions";
import { channelOf, createServer } from "./server";

export interface Serving {
  /** Resolves when the client has gone. */
  ended: Promise<unknown>;
  close(): Promise<void>;
}

export function serveOnStdio(gateway: Gateway, caller: Caller): Serving {
  const transport = new LineTransport(process.stdin, process.stdout);
  const connection = new Connection(caller);
  let lane: CallLane | undefined;
  let meet: (channel: Channel) => void;
  const met = new Promise<Channel>((resolve) => {
    meet = resolve;
  });
  // A server asks for the client's roots as it starts, which may be before the client has said anything.
  connection.channel = { notify() {}, ask: async (...request) => (await met).ask(...request) };
  gateway.connections.add(connection);
  gateway.soleConnection = connection;

  const way = { send: (message: JSONRPCMessage) => void transport.send(message) };
  transport.shortcut = (message) => {
    lane?.notice(message);
    if (!lane?.accepts(message)) return false;
    void lane.run(message, way);
    return true;
  };
  transport.onjunk = (fault, id) => {
    const error = { code: id === undefined ? -32700 : -32600, message: `The client sent ${fault}.` };
    const isId = typeof id === "string" || typeof id === "number";
    void transport.send({ jsonrpc: "2.0", id: isId ? id : undefined, error } as JSONRPCMessage);
  };

  const handle = serveStdio(
    ({ era }) => {
      const server = createServer(gateway, connection, era);
      const channel = channelOf(server);
      server.oninitialized = () => {
        connection.channel = channel;
        meet(channel);
      };
      if (era === "modern") connection.channel = channel;
      lane?.cancelAll();
      lane = new CallLane(
        gateway,
        connection,
        era === "modern" ? modernRevision(server, gateway) : legacyRevision(server),
      );
      return server;
    },
    { transport },
  );

  return {
    ended: new Promise((resolve) => process.stdin.once("close", resolve)),
    close() {
      lane?.cancelAll();
      return handle.close();
    },
  };
}
