import type { Command } from "./command";
import { COMMANDS } from "./commands";

function table(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, text]) => `  ${name.padEnd(width)}  ${text}`).join("\n");
}

export function generalHelp(): string {
  const commands = table(Object.entries(COMMANDS).map(([name, { summary }]) => [name, summary]));
  const settings = table([
    ["GATEHOUSE_URL", "The server's address"],
    ["GATEHOUSE_KEY", "Your personal token, or a runtime's key for commands that run an agent's tools"],
    ["GATEHOUSE_STATE", "A runtime's folder for its cached policies and unsent events"],
  ]);
  return `Usage: gatehouse COMMAND [options]

Commands:
${commands}

Environment:
${settings}

"gatehouse COMMAND --help" describes a command, and "gatehouse --version" prints the version.`;
}

export function commandHelp(name: string, summary: string, command: Command): string {
  const options = Object.entries(command.options).map(([long, option]): [string, string] => [
    `${option.short ? `-${option.short}, ` : ""}--${long}${option.type === "string" ? ` ${option.value ?? "VALUE"}` : ""}`,
    `${option.help}${option.default ? ` (default: ${option.default})` : ""}`,
  ]);
  return [
    `Usage: gatehouse ${name} ${command.usage}`,
    `${summary}.`,
    command.details,
    `Options:\n${table([...options, ["-h, --help", "Show this text"]])}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
