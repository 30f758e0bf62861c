import { askService } from "./client";
import { connectionOf, keyFile, privateFolder } from "./folder";
import { HOSTS, type HostName } from "./hosts";
import { awaitsMcpEvent } from "./hosts/cursor";
import { type Host, isRecord, type Payload, requiredText } from "./hosts/host";
import type { HookEvent, Verdict } from "./protocol";

const MAX_EVENT_BYTES = 64 * 2 ** 20;
/** Events that guard nothing. Blocking one would, for some, keep the agent from ever stopping. */
const BYSTANDER = /^after|session|notification|compact|compress|stop|idle|subagent/i;
/** What the pipeline may take, past its wait for an approver, to give up on the server. */
const WINDING_UP_MS = 6000;

export interface HookOptions {
  host: HostName;
  agent: string;
  state: string;
  /** After how long the host gives up on the hook, and for most hosts lets the call run. */
  timeoutMs: number;
  context: Record<string, string>;
  /** The settings are ours, with every event registered. */
  isInstalled: boolean;
}

export interface HookOutcome {
  status: 0 | 2;
  output?: object;
  complaint?: string;
}

/** Answers the event on standard input. Whatever goes wrong, a call is blocked and a result withheld. */
export async function runHook(options: HookOptions): Promise<HookOutcome> {
  const deadlineMs = options.timeoutMs - Math.min(5000, options.timeoutMs / 4);
  const late = new Promise<never>((_, reject) => {
    const giveUp = () => reject(new Error("There was no answer in time. Make the same call again later."));
    setTimeout(giveUp, deadlineMs - process.uptime() * 1000);
  });
  const waitUntil = Date.now() - process.uptime() * 1000 + deadlineMs - Math.min(WINDING_UP_MS, deadlineMs / 3);
  let host: Host = HOSTS[options.host];
  let payload: Payload = {};
  let event: HookEvent | undefined;
  const say = (verdict: Verdict) => (event && host.answer(event, verdict, payload)) ?? host.silence;
  try {
    payload = await Promise.race([readPayload(), late]);
    // Cursor also runs the hooks in Claude Code's settings, with events of its own.
    if (payload.cursor_version) host = HOSTS.cursor;
    const name = requiredText(payload, "hook_event_name");
    const read = Object.hasOwn(host.events, name) ? host.events[name] : undefined;
    if (!read && !BYSTANDER.test(name))
      throw new Error(`"${name}" is not an event that this hook knows of ${options.host}.`);
    event = options.isInstalled && options.host === "cursor" && awaitsMcpEvent(payload) ? undefined : read?.(payload);
    if (!event) return { status: 0, output: host.silence };

    const { agent } = options;
    const folder = privateFolder(options.state);
    const connection = connectionOf(keyFile(folder, options.host, agent), options.isInstalled);
    const context = { home: process.getBuiltinModule("node:os").homedir(), ...options.context };
    const request = { connection, host: options.host, agent, origin: host.origin(payload), context, event, waitUntil };
    return { status: 0, output: say(await Promise.race([askService(folder, request), late])) };
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    if (!event || event.kind === "call") {
      return { status: 2, complaint: `Gatehouse could not judge the call, so it may not run. ${cause}` };
    }
    const complaint = `Gatehouse could not record this. ${cause}`;
    if (event.kind !== "result") return { status: 0, output: host.silence, complaint };
    const refusal = `The tool ran, but Gatehouse could not filter its result and withheld it. ${cause}`;
    return { status: 0, output: say({ refusal }), complaint };
  }
}

async function readPayload(): Promise<Payload> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  await new Promise((resolve, reject) => {
    process.stdin.on("error", reject).on("end", resolve);
    process.stdin.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= MAX_EVENT_BYTES) chunks.push(chunk);
      else reject(new Error("The event is larger than 64 MB."));
    });
  });
  try {
    const payload = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks)));
    if (isRecord(payload)) return payload;
  } catch {
    // The parser's message would quote the input.
  }
  throw new Error("Standard input must be the host's event: one JSON object, in UTF-8.");
}
