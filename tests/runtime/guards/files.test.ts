import { execFileSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  linkSync,
  readdirSync,
  renameSync,
  statSync,
  symlinkSync,
  unlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listWrites, rollBack } from "@/lib/runtime";
import { localDisk } from "@/lib/runtime/disk";
import { putPinned, readPinned } from "@/lib/runtime/guards/pinned";
import { gatehouse as cli } from "@/tests/cli/support";
import { keyLines, pemLine } from "@/tests/filters/texts";
import { useApi } from "@/tests/support/api";
import { arrangeProject, denials } from "./support";

const api = useApi();

test("reads only ordinary text files that the policy grants, within its limits", async () => {
  const { tools, at, put } = await arrangeProject(api, { sandbox: { max_file_size: 100 } });
  const read = (path, more = {}) => tools.read_file.call({ path, ...more });
  symlinkSync(at("../outside.txt"), at("link.txt"));
  linkSync(at(".env"), at("alias.txt"));
  execFileSync("mkfifo", [at("pipe")]);
  put("large.txt", "x".repeat(101));
  put("image.png", Buffer.from([0x89, 0x50, 0]));

  expect(await read("src/index.js", { offset: 1, limit: 1 })).toEqual({ content: "two\n", bytes: 14 });
  for (const path of [".env", "link.txt", "../outside.txt"]) await expect(read(path)).rejects.toThrow(/is denied/);
  await expect(read("alias.txt")).rejects.toThrow(/hard link/);
  await expect(read("pipe")).rejects.toThrow(/not an ordinary file/);
  await expect(read("large.txt")).rejects.toThrow(/larger than the limit of 100/);
  await expect(read("image.png")).rejects.toThrow(/not UTF-8/);
  await expect(read("missing.txt")).rejects.toThrow("There is no file missing.txt.");
});

test("a link that is swapped in after the decision leads nowhere", async () => {
  const { tools, at, text } = await arrangeProject(api);
  symlinkSync(at(".env"), at("reports/swapped.md"));
  // The decision is made on the disk as it was before the swap.
  const options = { disk: { ...localDisk, realPath: (path) => path } };
  await expect(tools.read_file.call({ path: "reports/swapped.md" }, options)).rejects.toThrow(/\.env.* is denied/);
  await expect(tools.write_file.call({ path: "reports/swapped.md", content: "" }, options)).rejects.toThrow(/denied/);

  // And a swap after the second look, of a folder on the way or of the file itself.
  renameSync(at("notes"), at("moved"));
  symlinkSync(at("hr"), at("notes"));
  const content = { bytes: Buffer.from("x"), mode: 0o644 };
  expect(() => readPinned(at("notes/pay.csv"), 100)).toThrow(/ENOTDIR/);
  expect(() => putPinned(at("notes/new.md"), content, { replaces: false })).toThrow(/ENOTDIR/);
  expect(() => readPinned(at("reports/swapped.md"), 100)).toThrow(/not an ordinary file/);
  expect(() => putPinned(at("reports/swapped.md"), content, { replaces: false })).toThrow(/EEXIST/);
  expect(text(".env")).toContain("swordfish");
});

test("a listing hides what is denied, and links to it", async () => {
  const { tools, at } = await arrangeProject(api);
  symlinkSync(at(".env"), at("innocent"));
  const names = async (path) => (await tools.list_files.call({ path })).entries.map(({ name }) => name);
  expect(await names(".")).toEqual(["hr", "notes", "package.json", "reports", "src"]);
  expect(await names("src/deep")).toEqual([]);
});

test("a write replaces a file only where the policy says so, and only of the allowed types", async () => {
  const { tools, text, timeline } = await arrangeProject(api, { sandbox: { file_types: [".md"] } });
  const write = (path) => tools.write_file.call({ path, content: "second\n" });
  await expect(write("reports/old.md")).rejects.toMatchObject({ code: "denied", decision: { rule: "overwrite" } });
  await expect(write("reports/run.sh")).rejects.toThrow(/not of a type/);
  expect(text("reports/old.md")).toBe("last week\n");
  expect(await write("reports/2030/new.md")).toMatchObject({ change: "created" });
  const { write_id } = await write("notes/todo.md");

  const events = await timeline();
  expect(denials(events)).toHaveLength(2);
  expect(events.findLast(({ type }) => type === "artifact").detail).toMatchObject({
    write_id,
    change: "replaced",
    diff: expect.stringContaining("-first\n+second\n"),
  });
});

test("a diff shows no secret, though its lines are far from what tells that they are one", async () => {
  const { tools, put, timeline } = await arrangeProject(api);
  const key = [pemLine("BEGIN"), ...keyLines, ...keyLines, ...keyLines, pemLine("END")].join("\n");
  put("notes/app.conf", `${key.replace(keyLines[1], keyLines[0])}\npassword=changeit\nport=1\n`);
  await tools.write_file.call({ path: "notes/app.conf", content: "port=2\n" });
  const { detail, masked } = (await timeline()).findLast(({ type }) => type === "artifact");
  expect(detail.diff).toContain("-[REDACTED:private_key]\n-password=[REDACTED:secret]\n-port=1\n+port=2\n");
  expect(masked).toEqual(["detail.diff"]);
});

test("a write removes the backups that are over 90 days old, and no others", async () => {
  const { tools, gatehouse, state } = await arrangeProject(api);
  const write = async (content) => (await tools.write_file.call({ path: "notes/todo.md", content })).write_id;
  const [old, recent] = [await write("a"), await write("b")];
  const folder = join(state, "gatehouse-writes");
  for (const name of readdirSync(folder)) {
    const then = new Date(Date.now() - (name.startsWith(old) ? 91 : 89) * 86_400_000);
    utimesSync(join(folder, name), then, then);
  }
  const latest = await write("c");
  writeFileSync(join(folder, "left-empty-by-a-power-cut.json"), "");
  expect(listWrites(gatehouse).map(({ id }) => id)).toEqual([latest, recent]);
  expect([old, recent].map((id) => existsSync(join(folder, `${id}.before`)))).toEqual([false, true]);
});

test("a request's writes roll back together, unless a file has changed since", async () => {
  const { tools, gatehouse, task, at, put, text, timeline } = await arrangeProject(api);
  const selection = { requestId: task.requestId };
  chmodSync(at("notes/todo.md"), 0o640);
  await tools.write_file.call({ path: "reports/new.md", content: "mine" });
  for (const content of ["second", "third"]) await tools.write_file.call({ path: "notes/todo.md", content });

  put("reports/new.md", "edited by a person");
  expect(() => rollBack(gatehouse, selection)).toThrow(/new.md has changed since/);
  expect(text("notes/todo.md")).toBe("third");

  put("reports/new.md", "mine");
  expect(rollBack(gatehouse, selection)).toHaveLength(3);
  expect([text("notes/todo.md"), statSync(at("notes/todo.md")).mode & 0o777]).toEqual(["first\n", 0o640]);
  expect(existsSync(at("reports/new.md"))).toBe(false);
  expect(rollBack(gatehouse, selection)).toEqual([]);
  expect(listWrites(gatehouse).map(({ rolledBack }) => rolledBack)).toEqual([true, true, true]);
  expect((await timeline()).filter(({ role }) => role === "rollback")).toHaveLength(3);
});

test("gatehouse rollback undoes a write, also with a new key", async () => {
  const { tools, agent, state, at, put, text } = await arrangeProject(api);
  const { write_id } = await tools.write_file.call({ path: "notes/todo.md", content: "second" });
  const env = { GATEHOUSE_URL: api.url, GATEHOUSE_KEY: (await api.runtimeKey([agent])).key, GATEHOUSE_STATE: state };
  unlinkSync(at("notes/todo.md"));
  expect(await cli(["rollback", write_id], { env })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/changed/),
  });
  put("notes/todo.md", "second");
  expect(await cli(["rollback", write_id], { env })).toMatchObject({ status: 0 });
  expect(text("notes/todo.md")).toBe("first\n");
}, 120_000);
