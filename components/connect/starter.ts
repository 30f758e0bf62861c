const RUNTIME_PACKAGE_FILE = "gatehouse-runtime.tgz";

/** A name such as `123` or `true` must stay text, so it is quoted. */
export function starterPolicy(agent: string): string {
  return `agent: ${JSON.stringify(agent)}
description: A starter policy. Replace these tools with your own.

# A tool that is not listed is denied, and so is an argument that its input does not name.
tools:
  get_order:
    input:
      type: object
      properties: { order: { type: string } }
      required: [order]
    tier: low
  refund:
    input:
      type: object
      properties: { order: { type: string }, amount: { type: number } }
      required: [order, amount]
    require: { amount: { above: 0 } }
    rules:
      - { when: { amount: { max: 500 } }, tier: medium }
      - { when: { amount: { above: 500 } }, tier: high }

tests:
  - name: a large refund needs a written reason
    tool: refund
    args: { order: A1, amount: 900 }
    expect: high
`;
}

export function starterProgram(agent: string): string {
  return `import { connect } from "gatehouse";

const gatehouse = await connect();
const task = gatehouse.task({ agent: ${JSON.stringify(agent)}, input: "Refund order A1" });

// Low risk: your function runs at once, and the call is logged.
const order = await task.call("get_order", { order: "A1" }, () => ({ total: 120 }));

// Medium risk: your function runs only once someone approves.
console.log("Waiting for approval in the Gatehouse inbox...");
const refund = ({ amount }) => \`Refunded \${amount}\`;
const output = await task
  .call("refund", { order: "A1", amount: order.total }, refund)
  .catch((refusal) => refusal.message);

console.log(output);
await task.finish({ output });
await gatehouse.close();`;
}

export function gatewayPolicy(agent: string): string {
  return `agent: ${JSON.stringify(agent)}
description: Uses MCP servers through the gateway

# These grant no tool. They say which files a granted one may name, in the folder that its server was given.
read: { low: ["**"], deny: ["**/credentials.json"] }
write: { medium: ["**"] }

# A tool that is not listed is denied.
tools: {}
`;
}

/** Kept as a file, since a lockfile that points at the server would break when the server is upgraded. */
export function installCommand(packageUrl: string, isGlobal: boolean): string {
  return `curl -fsSO ${packageUrl} && npm install ${isGlobal ? "--global " : ""}./${RUNTIME_PACKAGE_FILE}`;
}

/** For a Node.js that belongs to root. */
export const INSTALL_IN_HOME = `npm install --global --prefix ~/.local ./${RUNTIME_PACKAGE_FILE} && export PATH="$HOME/.local/bin:$PATH"`;

export interface Connection {
  agent: string;
  url: string;
  key: string;
}

const settings = ({ url, key }: Connection) => `GATEHOUSE_URL=${url} \\\nGATEHOUSE_KEY=${key} \\\n`;

export function runCommand(connection: Connection): string {
  return `${settings(connection)}node agent.mjs`;
}

export function hookCommand(connection: Connection): string {
  return `${settings(connection)}gatehouse hook claude-code --agent ${connection.agent} --install`;
}

export function gatewayConfig({ agent, url, key }: Connection): string {
  return `{
  "mcpServers": {
    "files": {
      "command": "gatehouse",
      "args": ["mcp", "--agent", ${JSON.stringify(agent)}, "--server", "files", "--",
               "npx", "-y", "@modelcontextprotocol/server-filesystem", "."],
      "env": {
        "GATEHOUSE_URL": ${JSON.stringify(url)},
        "GATEHOUSE_KEY": ${JSON.stringify(key)}
      }
    }
  }
}`;
}
