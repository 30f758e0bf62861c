import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const inputsOfEveryPart = ["package.json", "package-lock.json", "tsconfig.json", "scripts/build"];
const stampFile = (part: string) => `dist/.stamps/${part}`;

/** A digest of the names and contents of these files and folders. */
export function digestOf(paths: string[]): string {
  const hash = createHash("sha256");
  for (const file of [...inputsOfEveryPart, ...paths].flatMap(filesAt)) {
    hash.update(`\0${file}\0`).update(readFileSync(file));
  }
  return hash.digest("hex");
}

function filesAt(path: string): string[] {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => name !== "node_modules");
  return names.sort().flatMap((name) => filesAt(join(path, name)));
}

export function isCurrent(part: string, digest: string, output: string): boolean {
  return existsSync(output) && existsSync(stampFile(part)) && readFileSync(stampFile(part), "utf8") === digest;
}

export function record(part: string, digest: string): void {
  writeFileSync(stampFile(part), digest);
}
