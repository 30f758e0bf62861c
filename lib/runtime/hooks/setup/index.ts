import { readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { connect } from "@/lib/runtime/connect";
import { messageOf } from "@/lib/runtime/errors";
import { connectionOf, keyFile, privateFolder } from "@/lib/runtime/hooks/folder";
import { HOSTS } from "@/lib/runtime/hooks/hosts";
import type { HookOptions } from "@/lib/runtime/hooks/run";
import { ifPresent, realPath } from "@/lib/runtime/real-path";
import { replaceFile } from "@/lib/runtime/replace-file";
import { entriesOf, LAYOUTS } from "./layouts";
import { type Change, disablesHooks, withHooks } from "./settings-text";

function entriesFor(program: string[], { host, agent, timeoutMs, context }: HookOptions, more: string[] = []) {
  const seconds = timeoutMs / 1000;
  const pairs = Object.entries(context).map(([name, value]) => `--context=${name}=${value}`);
  const words = [
    ...program,
    "hook",
    host,
    "--installed",
    `--agent=${agent}`,
    `--timeout=${seconds}`,
    ...pairs,
    ...more,
  ];
  return entriesOf(host, words, seconds);
}

/** The key is tried first, because a hook with a bad one would lock the user out of their agent. */
export async function saveKey({ host, agent, state }: HookOptions): Promise<string> {
  const file = keyFile(privateFolder(state), host, agent);
  const { url, key } = connectionOf(file, false);
  const gatehouse = await connect({ url, key, state, passive: true });
  const isKnown = gatehouse.agent(agent) !== undefined;
  await gatehouse.close();
  if (!isKnown) throw new Error(`This key may not act for the agent ${agent}, or that has no published policy.`);
  replaceFile(file, `${url}\n${key}\n`);
  return file;
}

export async function install(options: HookOptions) {
  const { host, state } = options;
  const { userFile, required, next } = LAYOUTS[host];
  // A host that is started from a desktop has no shell's PATH.
  const program = [process.execPath, realpathSync(process.argv[1] ?? "")];
  const entries = entriesFor(program, options, [`--state=${resolve(state)}`]);
  const edit = planEdit(userFile(), { host, entries, defaults: required });
  if (disablesHooks(edit.text)) throw new Error(`${userFile()} switches all hooks off. Take that setting out first.`);
  const key_file = await saveKey(options);
  return { settings: userFile(), changed: edit.apply(), key_file, next };
}

export function uninstall({ host, agent, state }: HookOptions) {
  const settings = LAYOUTS[host].userFile();
  const entries = Object.fromEntries(Object.keys(HOSTS[host].events).map((event) => [event, undefined]));
  const changed = ifPresent(() => statSync(settings)) ? planEdit(settings, { host, entries }).apply() : false;
  rmSync(keyFile(privateFolder(state), host, agent), { force: true });
  return { settings, changed };
}

/** They hold no key, and no path of this user's. */
export function managedSettings(options: HookOptions, program: string) {
  const { required, managed, managedFile } = LAYOUTS[options.host];
  const hooks = Object.entries(entriesFor([program], options)).map(([event, entry]) => [event, [entry]]);
  return { settings: { ...required, ...managed, hooks: Object.fromEntries(hooks) }, files: managedFile };
}

function planEdit(named: string, change: Change) {
  // Settings are often a link into a repository of dotfiles.
  const file = realPath(resolve(named));
  try {
    const before = new TextDecoder("utf-8", { fatal: true }).decode(ifPresent(() => readFileSync(file)));
    const text = withHooks(before, change);
    const apply = () => {
      if (text !== before) replaceFile(file, text, { mode: ifPresent(() => statSync(file))?.mode });
      return text !== before;
    };
    return { text, apply };
  } catch (error) {
    throw new Error(`${named} was left as it is: ${messageOf(error)}.`, { cause: error });
  }
}
