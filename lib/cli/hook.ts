import { HOSTS, type HostName } from "@/lib/runtime/hooks/hosts";
import { type HookOptions, runHook } from "@/lib/runtime/hooks/run";
import { defaultStateRoot } from "@/lib/runtime/settings";
import { defineCommand, JSON_OPTION, UsageError } from "./command";
import { printResult } from "./output";

const ACTIONS = ["install", "uninstall", "managed", "save-key"] as const;
/** No host's own default is known to be shorter than this, but Cursor's is not documented. */
const defaultSeconds = (host: string) => (host === "cursor" ? 30 : 60);
const INSTALLED_SECONDS = 600;
const MAX_SECONDS = 86_400;

function contextOf(pairs: string[] = []): Record<string, string> {
  const entries = pairs.map((pair) => /^([^=]+)=(.*)$/s.exec(pair)?.slice(1));
  if (entries.includes(undefined)) throw new UsageError("--context takes KEY=VALUE, such as tenant=acme.");
  return Object.fromEntries(entries as string[][]);
}

async function setUp(action: (typeof ACTIONS)[number], options: HookOptions, program: string, json?: boolean) {
  const setup = await import("@/lib/runtime/hooks/setup");
  if (action === "install") {
    const done = await setup.install(options);
    const verb = done.changed ? "Installed the hook in" : "The hook is already in";
    printResult(json, done, `${verb} ${done.settings}. Its key is in ${done.key_file}.\n${done.next}`);
  } else if (action === "uninstall") {
    const done = setup.uninstall(options);
    printResult(json, done, `${done.changed ? "Removed the hook from" : "There is no hook in"} ${done.settings}.`);
  } else if (action === "save-key") {
    const key_file = await setup.saveKey(options);
    printResult(json, { key_file }, `Saved the key in ${key_file}.`);
  } else {
    const { settings, files } = setup.managedSettings(options, program);
    console.log(JSON.stringify(settings, null, 2));
    console.error(`Deploy this as ${files.linux} on Linux, and as ${files.darwin} on macOS.`);
  }
}

export default defineCommand({
  usage: `${Object.keys(HOSTS).join("|")} --agent NAME [options]`,
  details:
    "It answers the host's event on standard input. When it can't judge a call it exits with 2, which blocks it.",
  options: {
    agent: { type: "string", value: "NAME", help: "The agent whose policy applies" },
    install: { type: "boolean", help: "Add the hook to your own settings, and save GATEHOUSE_URL and GATEHOUSE_KEY" },
    uninstall: { type: "boolean", help: "Take the hook and its saved key out again" },
    managed: { type: "boolean", help: "Print managed settings for a fleet" },
    program: { type: "string", value: "PATH", default: "gatehouse", help: "With --managed, this command on the fleet" },
    "save-key": { type: "boolean", help: "Only save GATEHOUSE_URL and GATEHOUSE_KEY, for managed settings" },
    timeout: { type: "string", value: "SECONDS", help: "The host's time-out for the hook, which answers before it" },
    context: { type: "string", multiple: true, value: "KEY=VALUE", help: "Such as tenant=acme or user=ops" },
    state: { type: "string", value: "FOLDER", help: "In place of GATEHOUSE_STATE" },
    installed: { type: "boolean", help: "Marks the settings that this command writes: prefer the saved key" },
    ...JSON_OPTION,
  },
  async run({ values, operands: [host = "", ...others] }) {
    if (!Object.hasOwn(HOSTS, host) || others.length > 0)
      throw new UsageError(`Name one of ${Object.keys(HOSTS).join(", ")}.`);
    if (!values.agent) throw new UsageError("Name the agent with --agent.");
    const [action, another] = ACTIONS.filter((name) => values[name]);
    if (another) throw new UsageError(`Give either --${action} or --${another}.`);
    const seconds = Number(values.timeout ?? (action ? INSTALLED_SECONDS : defaultSeconds(host)));
    if (!Number.isInteger(seconds) || seconds < 1 || seconds > MAX_SECONDS) {
      throw new UsageError(`--timeout takes whole seconds, from 1 to ${MAX_SECONDS}.`);
    }
    const options: HookOptions = {
      host: host as HostName,
      agent: values.agent,
      state: values.state || process.env.GATEHOUSE_STATE || defaultStateRoot(),
      timeoutMs: seconds * 1000,
      context: contextOf(values.context),
      isInstalled: Boolean(values.installed),
    };
    if (action) return void (await setUp(action, options, values.program, values.json));
    if (process.stdin.isTTY) throw new UsageError("A coding agent runs this. To set that up, add --install.");

    const { status, output, complaint } = await runHook(options);
    if (complaint) await new Promise((resolve) => process.stderr.write(`${complaint}\n`, resolve));
    if (output) await new Promise((resolve) => process.stdout.write(`${JSON.stringify(output)}\n`, resolve));
    process.exit(status);
  },
});
