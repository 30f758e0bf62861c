import { readlinkSync } from "node:fs";
import { join } from "node:path";
import type { Reach } from "@/lib/runtime/guards/reach";
import { ANY_NAME, type Folder } from "./scan";
import { holdsSystem, isSystem } from "./system";

/** Each mount slows the next, so those that only make a refusal cleaner are rationed. */
const OPTIONAL_MOUNTS = 250;
const MAX_MOUNTS = 2000;

/**
 * - `read`: the real file or folder, read-only
 * - `empty`: a read-only folder that holds only what is mounted in it
 * - `mask`: a file that can't be opened
 * - `overlay`: the real folder, whose changes go to a holding folder
 * - `stage`: a holding folder that starts with only what is mounted or copied into it
 * - `copy`: a replaceable file in a stage
 */
export type Mount =
  | { kind: "read" | "empty" | "mask" | "copy"; path: string }
  | { kind: "overlay" | "stage"; path: string; takesAnyName: boolean; hidesFiles: boolean }
  | { kind: "link"; path: string; target: string };

/** What is at a folder's place before its own mount: nothing of it, or the real folder. */
type Beneath = "shared" | "empty" | "stage" | "read" | "overlay";

/** The mounts that show what the scan allows, parents first. `pinsAll` keeps every protected file read-only. */
export function planMounts(reach: Reach, root: Folder, { pinsAll = false } = {}): Mount[] {
  const mounts: Mount[] = [];
  let spare = OPTIONAL_MOUNTS;
  const affords = (count: number) => {
    if (count > spare) return false;
    spare -= count;
    return true;
  };
  const isReplaceable = (path: string) => reach.mayReplace(path) && reach.decide("write", path).tier === "low";

  function viewOf(folder: Folder): Beneath {
    const { path, isOpen, isListed, takesWrites, files, folders, hidden } = folder;
    if (holdsSystem(path) || (isSystem(path) && !isListed)) return "shared";
    if (takesWrites) return isOpen ? "overlay" : "stage";
    if (!isOpen) return path === "/tmp" || path === "/run" ? "shared" : "empty";
    // Leaving a file out hides its name too, and holds if the file is replaced while the command runs.
    return hidden.length > 0 && affords(files.length + folders.length) ? "empty" : "read";
  }

  function place(folder: Folder, beneath: Beneath): void {
    const { path } = folder;
    const view = viewOf(folder);
    if (view === "stage" || (view === "overlay" && beneath !== view)) {
      const takesAnyName = reach.decide("write", join(path, ANY_NAME)).tier === "low";
      mounts.push({ kind: view, path, takesAnyName, hidesFiles: folder.hidden.length > 0 });
    } else if (view === "empty" || (view === "read" && beneath !== view)) mounts.push({ kind: view, path });

    if (view === "read" || view === "overlay") {
      for (const { path, isFolder } of folder.hidden) mounts.push({ kind: isFolder ? "empty" : "mask", path });
    } else {
      for (const link of folder.links) mounts.push({ kind: "link", path: link, target: readlinkSync(link) });
    }
    for (const file of view === "read" ? [] : folder.files) {
      if (view !== "overlay")
        mounts.push({ kind: view === "stage" && isReplaceable(file) ? "copy" : "read", path: file });
      // Without its own mount, a change to the file is refused when the command ends.
      else if ((pinsAll || spare > 0) && !isReplaceable(file) && (pinsAll || affords(1))) {
        mounts.push({ kind: "read", path: file });
      }
    }
    for (const inner of folder.folders) place(inner, view);
  }

  place(root, "shared");
  if (mounts.length <= MAX_MOUNTS) return mounts;
  throw new Error(
    `The policy's patterns need ${mounts.length} mounts here, and a sandbox takes ${MAX_MOUNTS}. Grant or deny whole folders.`,
  );
}
