import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { hostname } from "node:os";
import { basename } from "node:path";
import { ApiError } from "@/lib/client";
import { BundleCache } from "./bundle/cache";
import { BundleSource } from "./bundle/source";
import { identityOf } from "./bundle/verify";
import { Gatehouse } from "./gatehouse";
import { Limiter } from "./limits/limiter";
import { followRollbacks, type RollbackOutcome } from "./loop/rollbacks";
import { expectObject, unknownOption } from "./misuse";
import { Presence } from "./presence";
import { connectionSettings } from "./settings";
import { DiskJournal } from "./spool/disk-journal";
import { MemoryJournal } from "./spool/memory-journal";
import { allStateFolders, spoolFolder, stateFolder } from "./state-folder";
import { succeedsWithin } from "./timing";
import { openTransport } from "./transport";

const WITH_CACHE_WITHIN_MS = 2000;
const WITHOUT_CACHE_WITHIN_MS = 10_000;

export interface ConnectOptions {
  /** `GATEHOUSE_URL` when absent. */
  url?: string;
  /** A runtime's key; `GATEHOUSE_KEY` when absent. */
  key?: string;
  /** The folder for the cached policies and the spool; `GATEHOUSE_STATE` when absent. False where no disk lasts. */
  state?: string | false;
  /** How many bytes of events may wait on disk before calls are denied. 1 GiB when absent. */
  maxSpoolBytes?: number;
  /** How the console shows this runtime. */
  name?: string;
  kind?: string;
  /** The runtime's id, for several processes that count as one. Random when absent. */
  id?: string;
  /**
   * For a process that exits at once, while a lasting one on the same state folder syncs and pushes for it. It trusts a
   * cache that was renewed within the last poll, and reaches the server only to renew an older one or to ask an approver.
   */
  passive?: boolean;
  /** Called when a policy, or the breaker's state, may have changed. */
  onChange?(): void;
  /** Told of each write that this runtime undid, or would not, when a reviewer asked. */
  onRollback?(outcome: RollbackOutcome): void;
  /** Told of trouble that fails no call. A process warning when absent. */
  onWarning?(message: string): void;
}

const OPTIONS = "url key state maxSpoolBytes name kind id passive onChange onRollback onWarning".split(" ");

/** Throws when there is no verified bundle to start from, or the key is turned away. */
export async function connect(options: ConnectOptions = {}): Promise<Gatehouse> {
  expectObject(options, "connect({ url, key })");
  const { maxSpoolBytes: maxBytes = 2 ** 30 } = options;
  if (!(maxBytes > 0)) throw new TypeError("maxSpoolBytes must be a number of bytes.");
  const connection = connectionSettings(options);
  const key = identityOf(connection.key);
  const folder = stateFolder(key, options.state);
  const isPassive = Boolean(options.passive && folder);
  const warn = sparingly(options.onWarning ?? ((message) => process.emitWarning(message, "GatehouseWarning")));
  const misuse = unknownOption(options, OPTIONS, "connect");
  if (misuse) warn(misuse);
  const transport = openTransport(connection);
  const { api, background } = transport;

  let presence: Presence | undefined;
  const cache = folder ? new BundleCache(folder) : undefined;
  const barredFolders = folder ? allStateFolders(folder) : [];
  const onChange = () => {
    void presence?.report();
    options.onChange?.();
  };
  const source = new BundleSource({ api: background, key, cache, barredFolders, warn, onChange });
  try {
    const { head, agents } =
      (isPassive && source.isCurrent && source.held) || (await firstSync(source, connection.url));
    const spool = folder && spoolFolder(folder, key, head.environment, agents.keyAgents);
    const journal = spool
      ? new DiskJournal({ folder: spool, api: background, maxBytes, pushes: !isPassive, warn })
      : new MemoryJournal(api, warn);

    const id = options.id ?? randomUUID();
    const closing = new AbortController();
    setMaxListeners(0, closing.signal);
    if (!isPassive) {
      const name = options.name ?? `${basename(process.argv[1] ?? "node")} on ${hostname()}`;
      presence = new Presence(background, { id, name, kind: options.kind ?? "sdk" }, source);
      void presence.report();
      void source.follow(closing.signal);
    }
    const limiter = new Limiter({ api: background, folder, isExact: isPassive || !folder });
    const session = { id, folder, api, source, journal, limiter, closing: closing.signal, calls: { count: 0 }, warn };
    const gatehouse = new Gatehouse({ session, closing, transport, presence });
    const { onRollback } = options;
    if (!isPassive) await followRollbacks(gatehouse, { api: background, signal: closing.signal, onRollback });
    return gatehouse;
  } catch (error) {
    transport.close();
    throw error;
  }
}

async function firstSync(source: BundleSource, url: string) {
  let failure: unknown;
  const sync = source.refresh().catch((error) => {
    failure = error;
  });
  await succeedsWithin(source.held ? WITH_CACHE_WITHIN_MS : WITHOUT_CACHE_WITHIN_MS, sync);
  if (source.revoked) {
    const detail = `Gatehouse does not accept this runtime's key. ${source.revoked}`;
    throw new ApiError({ status: 401, code: "key_revoked", detail }, { cause: failure });
  }
  if (source.held) return source.held;
  throw (
    failure ??
    new ApiError({ status: 0, code: "unreachable", detail: `Can't reach Gatehouse at ${url}: no answer in time.` })
  );
}

/** A fault that repeats on every call is said once a minute. */
function sparingly(warn: (message: string) => void): (message: string) => void {
  let last = "";
  let saidAt = 0;
  return (message) => {
    if (message === last && performance.now() - saidAt < 60_000) return;
    last = message;
    saidAt = performance.now();
    warn(message);
  };
}
