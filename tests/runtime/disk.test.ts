import { execFileSync } from "node:child_process";
import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { localDisk } from "@/lib/runtime/disk";
import { temporaryFolder } from "@/tests/support/temporary-folder";

function tree() {
  const root = realpathSync(temporaryFolder());
  for (const file of ["a.txt", "b.md", ".env", "two\nlines.txt", "😀.txt", "src/c.txt", "vault/deep/id.key"]) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), "");
  }
  const links = { deep: "vault/deep", dangling: "deep/../new.key", loop: "loop", "src/self": "." };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
  return root;
}

test.each([
  ["deep/id.key", "vault/deep/id.key"],
  ["deep/../x", "vault/x"],
  ["deep/new/file", "vault/deep/new/file"],
  ["dangling", "vault/new.key"],
  ["missing/../deep/id.key", "vault/deep/id.key"],
])("%s leads to %s", (path, real) => {
  const root = tree();
  expect(localDisk.realPath(`${root}/${path}`)).toBe(`${root}/${real}`);
});

test("a loop of links is an error", () => {
  expect(() => localDisk.realPath(`${tree()}/loop`)).toThrow();
});

test("globs expand as in bash, or not at all", () => {
  const root = tree();
  for (const glob of [
    "*.txt",
    "*",
    ".e*",
    "*/c.txt",
    "src/[a-c].*",
    "d*/*.key",
    "s*/",
    "none*",
    "src/../*.md",
    `${root}/*.md`,
  ]) {
    const printed = execFileSync("bash", ["-c", `shopt -s nullglob; printf '%s\\0' ${glob}`], {
      cwd: root,
      encoding: "utf8",
    });
    expect([glob, localDisk.expandGlob(glob, root)]).toEqual([glob, printed.split("\0").filter(Boolean).sort()]);
  }
  for (const glob of ["**/*.key", ".*", "[!a]*", "\\*", "*a*a*a*a*b"])
    expect(localDisk.expandGlob(glob, root)).toBeUndefined();
  // Whether `?` is a byte or a character depends on the shell's locale.
  expect(localDisk.expandGlob("?.txt", root)).toBeUndefined();
  expect(localDisk.expandGlob("src/?.txt", root)).toEqual(["src/c.txt"]);
});

test("a search reaches what lies beneath its folder, also through links", () => {
  const root = tree();
  const isKey = (path) => path.endsWith(".key");
  expect(localDisk.searchReaches(join(root, "src"), isKey)).toBe(false);
  symlinkSync("../vault", join(root, "src/more"));
  expect(localDisk.searchReaches(join(root, "src"), isKey)).toBe(true);
});
