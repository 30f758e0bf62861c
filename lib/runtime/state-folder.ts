import { accessSync, constants, mkdirSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { sha256 } from "@/lib/ledger/digest";
import type { KeyIdentity } from "./bundle/verify";
import { messageOf } from "./errors";
import { defaultStateRoot } from "./settings";

/** Set by hosts whose disk goes when the instance does: Lambda, Vercel, Netlify, Cloud Run, Azure Functions, Heroku. */
const PASSING_HOSTS = [
  "AWS_LAMBDA_FUNCTION_NAME",
  "VERCEL",
  "NETLIFY",
  "K_SERVICE",
  "CLOUD_RUN_JOB",
  "FUNCTIONS_WORKER_RUNTIME",
  "DYNO",
];

/**
 * The folder for one key's bundle, made if need be. Undefined means that there is no lasting disk, which is
 * safe to assume: every call is then recorded by the server. A folder that was asked for must work.
 */
export function stateFolder(key: KeyIdentity, state?: string | false): string | undefined {
  const chosen = state ?? process.env.GATEHOUSE_STATE;
  if (chosen === false || (!chosen && PASSING_HOSTS.some((name) => process.env[name]))) return undefined;
  try {
    const root = chosen || defaultStateRoot();
    const folder = resolve(root, `gatehouse-key-${key.hash.slice(0, 16)}`);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return realpathSync.native(folder);
  } catch (error) {
    if (!chosen) return undefined;
    throw new Error(`The state folder ${chosen} can't be used: ${messageOf(error)}`, { cause: error });
  }
}

/** Keys that may push the same events share a spool, so that replacing a key strands nothing. */
export function spoolFolder(
  keyFolder: string,
  key: KeyIdentity,
  environment: string,
  agents: readonly string[],
): string {
  const audience = JSON.stringify([key.fingerprint, environment, agents.toSorted()]);
  return join(dirname(keyFolder), `gatehouse-spool-${sha256(audience).slice(0, 16)}`);
}

/** Patterns for every key's folders. The folder above them may be one that the agent has to work in. */
export function allStateFolders(keyFolder: string): string[] {
  return ["gatehouse-key-*", "gatehouse-spool-*", "gatehouse-writes"].map((name) => join(dirname(keyFolder), name));
}
