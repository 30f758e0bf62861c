import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { afterAll, describe, expect, test } from "vitest";
import { rows, withTables } from "./support";

const tables = {
  read: { low: ["**", "/data/**", "~/notes/*"], high: ["src/*.sql"], deny: ["**/.env", "**/café.{key,pem}", "vault/"] },
  write: { low: ["reports/**", "*.md"] },
};
const { read, write } = withTables(tables);

test.each(
  rows(String.raw`
    low    .
    low    ../app/a
    deny   ../app2/a
    low    //ws//app/./.hidden/a/
    high   src/a.sql
    high   SRC/A.SQL
    low    src/old/a.sql
    deny   a/../.env/
    deny   A/.ENV
    deny   api\.env
    deny   /data/x/.env
    deny   vault
    deny   Vault/a/b
    low    a/vault/b
    low    /data
    deny   /DATA/a
    deny   /etc/x\..\..\data\a
    deny   C:\ws\app\a
    deny   file:///ws/app/a
    deny   ~/notes/a
    deny   ~root/a`),
)("reading %s is %s", (path, tier) => expect(read(path)).toBe(tier));

test("a deny ignores Unicode form, invisible characters and a stray space", () => {
  for (const path of ["cafe\u0301.key", "CAFÉ.PEM", ".ｅｎｖ", ".e\u200cnv", ".env "]) expect(read(path)).toBe("deny");
});

test("control characters, and empty or overlong paths, deny", () => {
  for (const path of ["a\0b", "a\nb", "a\u0085", "", "a".repeat(4097)]) expect(read(path)).toBe("deny");
});

test("relative paths start at context.cwd, else the workspace; with neither they are denied", () => {
  expect(write("a.txt", { cwd: "/ws/app/reports" })).toBe("low");
  expect(write("a.txt")).toBe("deny");
  expect(read("a", { workspace: "/other", cwd: "/other" })).toBe("deny");
  const homeless = withTables({ ...tables, workspace: undefined });
  expect([homeless.read("a"), homeless.read("a", { workspace: "/w" }), homeless.read("/data/a")]).toEqual([
    "deny",
    "low",
    "low",
  ]);
});

test("~ is context.home", () => {
  expect(read("~/notes/a", { home: "/home/u" })).toBe("low");
  expect(read("/home/u/notes/a", { home: "/home/u" })).toBe("low");
  expect(read("~/a", { home: "/home/u" })).toBe("deny");
});

test("a restriction holds everywhere when the call doesn't say where it starts", () => {
  const { read } = withTables({ workspace: undefined, read: { low: ["/**"], deny: ["~/.ssh/**", "secrets/*"] } });
  expect(["/home/u/.ssh/id", "/srv/secrets/a", "/srv/a"].map((path) => read(path))).toEqual(["deny", "deny", "low"]);
});

test("an absent table denies all, and otherwise answers for the rest", () => {
  expect(withTables({}).read("a")).toBe("deny");
  const { read } = withTables({ read: { low: ["a"], deny: ["b"], otherwise: "high" } });
  expect(["a", "b", "c", "/c"].map((path) => read(path))).toEqual(["low", "deny", "high", "high"]);
});

describe("on Windows", () => {
  const { read } = withTables({
    workspace: "C:\\Work\\App",
    read: { low: ["**", "\\\\nas\\docs\\**"], deny: ["**/.env"] },
  });
  test.each(
    rows(String.raw`
      low    src\a.ts
      low    c:/work/app/SRC/a.ts
      low    \\?\C:\Work\App\a
      low    \Work\App\a
      low    \\NAS\docs\..\..\a
      deny   D:\Work\App\a
      deny   ..\Other\a
      deny   .env.
      deny   .ENV::$DATA
      deny   ENV~1
      deny   C:a
      deny   \\.\PhysicalDrive0
      deny   a\.. \b`),
  )("%s is %s", (path, tier) => expect(read(path)).toBe(tier));
});

describe("with a disk", () => {
  const top = realpathSync(mkdtempSync(`${tmpdir()}/policy-`));
  afterAll(() => rmSync(top, { recursive: true }));
  for (const folder of ["real/docs", "outside/deep"]) mkdirSync(`${top}/${folder}`, { recursive: true });
  for (const file of ["real/.env", "real/docs/a.md", "outside/b"]) writeFileSync(`${top}/${file}`, "");
  symlinkSync(`${top}/real`, `${top}/ws`);
  symlinkSync(".env", `${top}/real/innocent`);
  symlinkSync(`${top}/outside/deep`, `${top}/real/out`);
  const disk = {
    realPath: (path) => {
      try {
        return realpathSync.native(path);
      } catch {
        return path;
      }
    },
    expandGlob: (pattern, cwd) => readdirSync(cwd).filter((name) => name.startsWith(pattern.slice(0, -1))),
    searchReaches: (folder, isGuarded) => readdirSync(folder).some((name) => isGuarded(`${folder}/${name}`)),
  };
  const { read, run } = withTables({
    workspace: `${top}/ws`,
    read: { low: ["**"], deny: ["**/.env"] },
    commands: { low: ["cat *", "rg *", "node *"] },
  });

  test("links are judged where they lead, though the workspace may be one", () => {
    const paths = ["docs/a.md", `${top}/real/docs/a.md`, "innocent", "out/../b"];
    expect(paths.map((path) => read(path, {}, { disk }))).toEqual(["low", "low", "deny", "deny"]);
    expect(run("node innocent", {}, { disk })).toBe("deny");
  });

  test("globs are expanded first, and a search that would reach a denied file asks", () => {
    const lines = ["cat do*", "cat .e*", "rg x docs", "rg x"];
    expect(lines.map((line) => run(line, {}, { disk }))).toEqual(["low", "deny", "low", "medium"]);
  });

  test("a disk that fails denies", () => {
    expect(read("a", {}, { disk: { realPath: () => realpathSync(`${top}/missing`) } })).toBe("deny");
  });
});
