import { existsSync, statSync } from "node:fs";
import { textOf } from "@/lib/policy/paths/place";
import { inFolder } from "@/lib/runtime/guards/pinned";
import type { Reach } from "@/lib/runtime/guards/reach";
import { type Mount, planMounts } from "./mounts";
import { isWithin, regionsOf } from "./regions";
import { scan } from "./scan";
import { OWN_FOLDER, searchPath } from "./system";

export const HOME = `${OWN_FOLDER}/home`;
const ALWAYS_PASSED = ["LANG", "LC_ALL", "TERM", "TZ"];

export interface Launch {
  argv: string[];
  cwd?: string;
  /** Given to the command, beside those that the policy lists. */
  env?: Record<string, string>;
  /** Where the policy's variables come from. The process's own when absent. */
  hostEnv?: Record<string, string | undefined>;
}

/** The granted files as mounts, and the folder to start in. */
export function layOut(reach: Reach, { cwd: asked }: Launch, options?: { pinsAll: boolean }) {
  const { site } = reach;
  // The policy takes `link/..` in a folder's name for the folder that holds the link, so the command must too.
  const named = asked ? site.readings(asked, site.cwd)[0] : site.cwd;
  if (!named)
    throw new Error("There is no folder to run in. Give the policy a workspace, or the task context.workspace.");
  const cwd = reach.locate(textOf(named));
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`There is no folder ${cwd} to run in.`);

  // A folder has to exist to be mounted.
  for (const { base, sample } of regionsOf(reach, "write")) {
    if (!existsSync(base) && reach.decide("write", sample).tier === "low") inFolder(base, () => {}, { creates: true });
  }
  const mounts = planMounts(reach, scan(reach, cwd), options);
  return { cwd, mounts: [...mounts, ...workspaceLink(reach, mounts)] };
}

/** A workspace behind a link answers to both its names. */
function workspaceLink(reach: Reach, mounts: Mount[]): Mount[] {
  if (!reach.site.workspace) return [];
  const path = textOf(reach.site.workspace);
  const target = reach.locate(path);
  const isShown = mounts.some((mount) => mount.kind !== "empty" && isWithin(path, mount.path));
  return target === path || isShown ? [] : [{ kind: "link", path, target }];
}

/** The variables that pass in from outside. A credential or the runtime's key never does, under any name. */
export function passedVariables(reach: Reach, { hostEnv = process.env }: Launch): Record<string, string> {
  const secrets = ["GATEHOUSE_KEY", ...(reach.policy.document.credentials ?? []).map(({ env }) => env)]
    .map((name) => hostEnv[name]?.trim() ?? "")
    .filter(Boolean);
  const pairs = [...ALWAYS_PASSED, ...(reach.settings.env ?? [])].flatMap((name) => {
    const value = hostEnv[name];
    return typeof value !== "string" || secrets.some((secret) => value.includes(secret)) ? [] : [[name, value]];
  });
  return Object.fromEntries(pairs);
}

export function environmentOf(reach: Reach, launch: Launch): Record<string, string> {
  const PATH = searchPath(launch.hostEnv ?? process.env).join(":");
  return { ...passedVariables(reach, launch), PATH, HOME, ...launch.env };
}
