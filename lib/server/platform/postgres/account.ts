import { spawnSync } from "node:child_process";
import { chmodSync, chownSync, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { OperatorError } from "@/lib/server/platform/operator-error";

const nobody = 65534;
const unshareFlags = ["--user", `--map-user=${nobody}`, `--map-group=${nobody}`];

/** How to run PostgreSQL's programs, which refuse to run as root. */
export interface Account {
  command(program: string, args: string[]): [string, string[]];
  ids: { uid?: number; gid?: number };
  /** Hands a file or folder that this process made over to the account. */
  own(path: string): void;
}

export function accountFor(clusterFolder: string): Account {
  const asOurselves: Account = { command: (program, args) => [program, args], ids: {}, own() {} };
  if (process.getuid?.() !== 0) return asOurselves;

  const owner = existsSync(clusterFolder) ? statSync(clusterFolder) : undefined;
  // In a user namespace the files stay root's, so this works beneath a private folder such as /root.
  if (!owner?.uid && spawnSync("unshare", [...unshareFlags, "true"]).status === 0) {
    return { ...asOurselves, command: (program, args) => ["unshare", [...unshareFlags, program, ...args]] };
  }

  const ids = owner?.uid ? { uid: owner.uid, gid: owner.gid } : { uid: nobody, gid: nobody };
  const parent = dirname(clusterFolder);
  if (statSync(parent).uid !== ids.uid) chmodSync(parent, statSync(parent).mode | 0o011);
  if (spawnSync("test", ["-x", parent], ids).status !== 0) {
    throw new OperatorError(
      `PostgreSQL cannot run as root, and no other user can reach ${parent}. Run as an ordinary user, or set GATEHOUSE_DATA to a folder such as /var/lib/gatehouse.`,
    );
  }
  if (owner?.uid === 0) spawnSync("chown", ["-R", `${ids.uid}:${ids.gid}`, clusterFolder]);
  return { ...asOurselves, ids, own: (path) => chownSync(path, ids.uid, ids.gid) };
}
