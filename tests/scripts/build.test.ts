import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "@/tests/support/built";
import { isRunning } from "@/tests/support/processes";
import { spawnServer } from "@/tests/support/server-process";
import { temporaryFolder } from "@/tests/support/temporary-folder";

/** The real launcher and build, around one part that copies a file, or hangs when the file says so. */
function checkout() {
  const folder = temporaryFolder();
  const at = (path) => join(folder, path);
  for (const path of [
    "scripts",
    "package.json",
    "package-lock.json",
    "tsconfig.json",
    "lib/server/platform/operator-error.ts",
  ]) {
    cpSync(join(root, path), at(path), { recursive: true });
  }
  symlinkSync(join(root, "node_modules"), at("node_modules"));
  mkdirSync(at("source"));
  writeFileSync(
    at("scripts/build/parts.ts"),
    `import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
     export const parts = { copy: { label: "a copy", inputs: ["source"], output: "dist/copy", async make() {
       copyFileSync("source/text", "dist/copy");
       if (readFileSync("source/text", "utf8") !== "hang") return;
       writeFileSync("pid", String(process.pid));
       await new Promise((resolve) => setTimeout(resolve, 60_000));
     } } };`,
  );
  return {
    at,
    edit: (text) => writeFileSync(at("source/text"), text),
    build: () => spawnServer([process.execPath, "scripts/launcher/build.js"], {}, folder),
  };
}

const built = { status: 0, output: "Building a copy…\n" };

test("a part is built again only when its source changes or its output is gone", async () => {
  const { at, edit, build } = checkout();
  edit("one");
  expect(await build().exited).toEqual(built);
  expect(await build().exited).toEqual({ status: 0, output: "" });
  edit("two");
  expect(await build().exited).toEqual(built);
  rmSync(at("dist/copy"));
  expect(await build().exited).toEqual(built);
  expect(readFileSync(at("dist/copy"), "utf8")).toBe("two");
});

test("kill -9 of the launcher ends the build, and its half-made output is not trusted", async () => {
  const { at, edit, build } = checkout();
  edit("one");
  await build().exited;
  edit("hang");
  const { child } = build();
  const builder = () => existsSync(at("pid")) && Number(readFileSync(at("pid"), "utf8"));
  await expect.poll(builder, { timeout: 20_000 }).toBeTruthy();

  child.kill("SIGKILL");

  await expect.poll(() => isRunning(builder()), { timeout: 20_000 }).toBe(false);
  edit("one");
  expect(await build().exited).toEqual(built);
  expect(readFileSync(at("dist/copy"), "utf8")).toBe("one");
});
