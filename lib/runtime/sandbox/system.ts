import { accessSync, constants, existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { parsePathPattern } from "@/lib/policy/paths/pattern";
import { localDisk } from "@/lib/runtime/disk";
import type { Reach } from "@/lib/runtime/guards/reach";
import type { Mount } from "./mounts";
import { isWithin } from "./regions";

const inside = (folder: string, names: string) => names.split(" ").map((name) => `${folder}/${name}`);

/** What programs need in order to start. It is shown read-only, whatever the policy grants. */
const SYSTEM = [
  ...inside("", "bin sbin lib lib32 lib64"),
  ...inside("/usr", "bin sbin lib lib32 lib64 libexec include share local"),
  ...inside("/etc", "alternatives ld.so.cache localtime passwd group os-release ssl/certs ssl/openssl.cnf"),
  ...inside("/etc", "pki/tls/certs pki/ca-trust ca-certificates"),
];

/** The sandbox has its own. */
export const OWN_FOLDER = "/run/gatehouse";
export const isOwn = (path: string) => ["/proc", "/sys", "/dev", OWN_FOLDER].some((own) => isWithin(path, own));
export const isSystem = (path: string) => SYSTEM.some((system) => isWithin(path, system));
export const holdsSystem = (folder: string) => SYSTEM.some((system) => isWithin(system, folder));

export function systemMounts(reach: Reach): Mount[] {
  const shown = SYSTEM.filter(
    (path) => existsSync(path) && !(path.startsWith("/etc/") && reach.isRestricted("read", path)),
  );
  const mounts = shown.map((path): Mount => {
    const isLink = !path.startsWith("/etc/") && lstatSync(path).isSymbolicLink();
    return isLink ? { kind: "link", path, target: readlinkSync(path) } : { kind: "read", path };
  });
  return [...mounts, ...restrictedInSystem(reach)];
}

/** The system's folders are too large to search, so a pattern hides all from its last literal segment on. */
function restrictedInSystem({ policy, facts }: Reach): Mount[] {
  const tables = [policy.document.read, facts.guardrails?.read, facts.scope?.read];
  const patterns = tables.flatMap((table) => [table?.medium, table?.high, table?.deny].flatMap((list) => list ?? []));
  const paths = patterns.flatMap(parsePathPattern).flatMap(({ anchor, segments }) => {
    const wild = segments.findIndex((segment) => segment.includes("*"));
    const path = join("/", ...(wild < 0 ? segments : segments.slice(0, wild)));
    return anchor === "root" && isSystem(path) && existsSync(path) ? [localDisk.realPath(path)] : [];
  });
  return [...new Set(paths)]
    .filter((path) => isSystem(path) && !holdsSystem(path))
    .filter((path, _, all) => !all.some((other) => other !== path && isWithin(path, other)))
    .map((path) => ({ kind: lstatSync(path).isDirectory() ? "empty" : "mask", path }));
}

export const NODE = realpathSync(process.execPath);

/** The runtime's own Node and npm, which a version manager keeps outside the system's folders. */
export function nodePrograms(): string[] {
  const bin = dirname(NODE);
  return [NODE, ...inside(bin, "npm npx"), join(bin, "../lib/node_modules/npm")];
}

export function searchPath(env: Record<string, string | undefined>): string[] {
  return (env.PATH ?? "/usr/local/bin:/usr/bin:/bin").split(delimiter).filter((folder) => isAbsolute(folder));
}

export class NoSandboxError extends Error {
  override name = "NoSandboxError";

  constructor(cause: string) {
    super(
      `The command did not run, as there is no sandbox: ${cause}. Gatehouse needs Linux with user namespaces, ` +
        "util-linux, and bubblewrap 0.11 or later: install the package bubblewrap with apt, dnf or conda-forge. " +
        'Elsewhere, "gatehouse exec --docker IMAGE" prints a docker line to use instead.',
    );
  }
}

/** It runs outside the sandbox, so it is never taken from where the agent could have put it. */
export function findBubblewrap(reach: Reach, env: Record<string, string | undefined>): string {
  if (process.platform !== "linux") throw new NoSandboxError("this is not Linux");
  for (const folder of searchPath(env)) {
    try {
      const program = realpathSync(join(folder, "bwrap"));
      accessSync(program, constants.X_OK);
      if (reach.decide("write", program).tier === "deny") return program;
    } catch {
      // It is not in this folder.
    }
  }
  throw new NoSandboxError("bwrap is not on the PATH, in a folder that the agent can't write to");
}
