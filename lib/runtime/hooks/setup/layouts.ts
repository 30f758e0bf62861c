import { homedir } from "node:os";
import { join } from "node:path";
import { HOSTS, type HostName } from "@/lib/runtime/hooks/hosts";
import { shellLine } from "@/lib/runtime/text";

/** Where and how a host is told to run a hook. */
interface Layout {
  userFile(): string;
  managedFile: { linux: string; darwin: string };
  /** The events before a call, where any failure must block it. */
  guards: string[];
  /** One item of an event's list. */
  entry(command: string, seconds: number, isGuard: boolean): object;
  /** Settings that the file needs, and more that a fleet's should have. */
  required?: object;
  managed?: object;
  /** What the user must still do. */
  next: string;
}

const inHome = (...names: string[]) => join(homedir(), ...names);
const group = (hook: object) => ({ hooks: [{ type: "command", ...hook }] });

export const LAYOUTS: Record<HostName, Layout> = {
  "claude-code": {
    userFile: () => join(process.env.CLAUDE_CONFIG_DIR || inHome(".claude"), "settings.json"),
    managedFile: {
      linux: "/etc/claude-code/managed-settings.json",
      darwin: "/Library/Application Support/ClaudeCode/managed-settings.json",
    },
    guards: ["PreToolUse"],
    entry: (command, timeout, isGuard) => group({ command, timeout, ...(isGuard && { onFailure: "block" }) }),
    // Another hook could change a call's arguments after they were judged.
    managed: { allowManagedHooksOnly: true },
    next: "Restart Claude Code.",
  },
  codex: {
    userFile: () => join(process.env.CODEX_HOME || inHome(".codex"), "hooks.json"),
    managedFile: { linux: "/etc/codex/hooks.json", darwin: "/etc/codex/hooks.json" },
    guards: ["PreToolUse"],
    entry: (command, timeout) => group({ command, timeout }),
    next: "Restart Codex and trust the hooks under /hooks. Until you do, Codex skips them.",
  },
  gemini: {
    userFile: () => join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini", "settings.json"),
    managedFile: {
      linux: "/etc/gemini-cli/settings.json",
      darwin: "/Library/Application Support/GeminiCli/settings.json",
    },
    guards: ["BeforeTool"],
    entry: (command, seconds) => group({ name: "gatehouse", command, timeout: seconds * 1000 }),
    managed: { hooksConfig: { enabled: true } },
    next: "Restart Gemini CLI.",
  },
  cursor: {
    userFile: () => inHome(".cursor", "hooks.json"),
    managedFile: { linux: "/etc/cursor/hooks.json", darwin: "/Library/Application Support/Cursor/hooks.json" },
    guards: ["preToolUse", "beforeShellExecution", "beforeMCPExecution", "beforeReadFile"],
    entry: (command, timeout, isGuard) => ({ command, timeout, ...(isGuard && { failClosed: true }) }),
    required: { version: 1 },
    next: "Restart Cursor.",
  },
};

/** Every host lets a call run when its hook can't start or is killed, unless the exit code is 2. */
const OR_BLOCK = ` || { echo 'The Gatehouse hook did not allow this.' >&2; exit 2; }`;

/** The entry for each event, which runs these words. */
export function entriesOf(host: HostName, words: string[], seconds: number): Record<string, object> {
  const { guards, entry } = LAYOUTS[host];
  const command = shellLine(words);
  return Object.fromEntries(
    Object.keys(HOSTS[host].events).map((event) => {
      const isGuard = guards.includes(event);
      return [event, entry(isGuard ? command + OR_BLOCK : command, seconds, isGuard)];
    }),
  );
}
