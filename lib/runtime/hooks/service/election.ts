import { existsSync, lstatSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { reach } from "@/lib/runtime/hooks/client";
import { generationsOf } from "@/lib/runtime/hooks/folder";

const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

/** Links the name to a socket that is listening already. False when another process has it. */
export async function takeCharge(name: string, socketFile: string): Promise<boolean> {
  const [last = 0] = generationsOf(name);
  const rival = await reach(`${name}.${last}`);
  rival?.destroy();
  if (rival) return false;
  try {
    symlinkSync(socketFile, `${name}.${last + 1}`);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
  const [highest, ...older] = generationsOf(name);
  for (const generation of older) rmSync(`${name}.${generation}`, { force: true });
  return highest === last + 1;
}

/** Removes what sessions and processes left a week ago. */
export async function tidyFolder(): Promise<void> {
  for (const file of readdirSync(".")) {
    const found = lstatSync(file, { throwIfNoEntry: false });
    if (!found || file.endsWith(".key") || Date.now() - found.mtimeMs < KEPT_MS) continue;
    const listener = found.isFile() || !existsSync(file) ? undefined : await reach(file);
    if (listener) listener.destroy();
    else rmSync(file, { force: true });
  }
}
