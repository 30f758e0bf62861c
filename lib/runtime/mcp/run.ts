import type { CallContext } from "@/lib/policy/decision";
import { connect } from "@/lib/runtime/connect";
import { connectionSettings } from "@/lib/runtime/settings";
import { openTransport } from "@/lib/runtime/transport";
import { callerWith } from "./caller";
import { Gateway, type GatewayOptions } from "./gateway";
import type { ListenOptions } from "./http/listen";
import { inSandbox } from "./in-sandbox";
import { type Serving, serveOnStdio } from "./serve/stdio";
import { refuseKey } from "./server-spec";

export interface RunOptions extends Pick<GatewayOptions, "agent" | "servers" | "waitMs"> {
  context: CallContext;
  /** Standard input and output when absent. */
  http?: ListenOptions;
  /** Starts each stdio server in the sandbox. */
  sandbox?: boolean;
}

/** Standard output belongs to the protocol. */
const log = (line: string) => console.error(line);

/** Runs until the client goes or a signal comes, and then ends the servers and sends its events. */
export async function runGateway({ agent, servers, waitMs, context, http, sandbox }: RunOptions): Promise<void> {
  const settings = connectionSettings();
  for (const spec of servers) refuseKey(spec, settings.key);
  let gateway: Gateway | undefined;
  const gatehouse = await connect({
    kind: "mcp",
    onChange: () => gateway?.policyMayHaveChanged(),
    onWarning: (message) => log(`gatehouse: ${message}`),
  });
  if (!gatehouse.agent(agent))
    log(`gatehouse: ${agent} has no published policy that this key may use, so every call is denied.`);
  const transport = openTransport(settings);
  const reportTools: GatewayOptions["reportTools"] = (server, tools) =>
    transport.background("POST /api/v1/catalogue/reports", { body: { server, tools } });
  const stopped = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, resolve);
  });

  let serving: Serving | undefined;
  try {
    const specs = sandbox ? servers.map((spec) => inSandbox(spec, gatehouse, { agent, context })) : servers;
    gateway = new Gateway(gatehouse, { agent, servers: specs, waitMs, reportTools, log });
    if (http) {
      const listening = await (await import("./http/listen")).serveOnHttp(gateway, http);
      log(`gatehouse: listening on ${listening.url}`);
      serving = listening;
    } else serving = serveOnStdio(gateway, callerWith(context));
    await Promise.race([serving.ended, stopped]);
  } finally {
    await serving?.close();
    await Promise.all([gateway?.close(), gatehouse.close()]);
    transport.close();
  }
}
