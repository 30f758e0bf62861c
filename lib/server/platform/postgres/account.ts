import { spawnSync } from "node:child_process";
import { chmodSync, chownSync, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { OperatorError } from "@/lib/server/platform/operator-error";

const nobody = 65534;
const keepFileAccess = [
  "--clear-groups",
  "--securebits=+no_setuid_fixup",
  "--inh-caps=+dac_override",
  "--ambient-caps=+dac_override",
];

/** How to run PostgreSQL's programs, which refuse to run as root. */
export interface Account {
  command(program: string, args: string[]): [string, string[]];
  ids: { uid?: number; gid?: number };
  /** Hands a file or folder that this process made over to the account. */
  own(path: string): void;
}

const asOurselves: Account = { command: (program, args) => [program, args], ids: {}, own() {} };

export function accountFor(clusterFolder: string): Account {
  if (process.getuid?.() !== 0) return asOurselves;

  const owner = existsSync(clusterFolder) ? statSync(clusterFolder) : undefined;
  // In a user namespace the files stay root's, so this works beneath a private folder such as /root.
  const inNamespace = through("unshare", ["--user", `--map-user=${nobody}`, `--map-group=${nobody}`]);
  if (!owner?.uid && reaches(inNamespace, "/")) return inNamespace;

  const { uid, gid } = owner?.uid ? owner : { uid: nobody, gid: nobody };
  const parent = dirname(clusterFolder);
  if (statSync(parent).uid !== uid) chmodSync(parent, statSync(parent).mode | 0o011);
  const asOwner = { ...asOurselves, ids: { uid, gid } };
  // Containers forbid user namespaces, but let the user keep root's access to files.
  const withRootsAccess = through("setpriv", [`--reuid=${uid}`, `--regid=${gid}`, ...keepFileAccess]);
  const account = [asOwner, withRootsAccess].find((candidate) => reaches(candidate, parent));
  if (!account) {
    throw new OperatorError(
      `PostgreSQL cannot run as root, and no other user can reach ${parent}. Run as an ordinary user, or set GATEHOUSE_DATA to a folder such as /var/lib/gatehouse.`,
    );
  }
  if (owner?.uid === 0) spawnSync("chown", ["-R", `${uid}:${gid}`, clusterFolder]);
  return { ...account, own: (path) => chownSync(path, uid, gid) };
}

function through(wrapper: string, flags: string[]): Account {
  return { ...asOurselves, command: (program, args) => [wrapper, [...flags, program, ...args]] };
}

function reaches(account: Account, folder: string): boolean {
  return spawnSync(...account.command("test", ["-x", folder]), account.ids).status === 0;
}
