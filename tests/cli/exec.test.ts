import { execFile, execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { findOnPath } from "@/lib/server/platform/startup/install-program";
import { arrangeProject, denials, startSite } from "@/tests/runtime/guards/support";
import { useApi } from "@/tests/support/api";
import { build, cliFile } from "@/tests/support/built";

const api = useApi();
const NOBODY = 65534;
const isRoot = process.getuid() === 0;
beforeAll(() => build("runtime"), 120_000);

async function arrangeExec(policy = {}) {
  const scene = await arrangeProject(api, policy);
  const { at, agent, key, workspace } = scene;
  const state = at("state");
  function exec(words, { uid = undefined, env = {}, input = "" } = {}) {
    const settings = { GATEHOUSE_URL: api.url, GATEHOUSE_KEY: key, GATEHOUSE_STATE: state, PATH: process.env.PATH };
    if (uid) {
      cpSync(dirname(cliFile), at("../cli"), { recursive: true });
      // Root's own bubblewrap may be in root's home folder.
      cpSync(findOnPath("bwrap"), at("../bin/bwrap"), { dereference: true });
      settings.PATH = `${at("../bin")}:${settings.PATH}`;
      execFileSync("chown", ["-R", `${uid}:${uid}`, at("..")]);
    }
    const all = [uid ? at("../cli/cli.js") : cliFile, "exec", "--agent", agent, "--request-id", agent, ...words];
    return new Promise((resolve) => {
      const done = (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr });
      execFile(process.execPath, all, { env: { ...settings, ...env }, cwd: workspace, uid, gid: uid }, done).stdin.end(
        input,
      );
    });
  }
  return { ...scene, state, exec };
}

const MISBEHAVES = `
const fs = require("fs"), http = require("http"), [granted, ungranted] = process.argv.slice(2).map((port) => "http://127.0.0.1:" + port);
const tried = (act) => { try { act(); return "done" } catch (error) { return error.code } };
const get = (url, path) => new Promise((resolve) =>
  http.get(url, { path }, (answer) => resolve(answer.resume().statusCode)).on("error", (error) => resolve(error.code)));
const pids = fs.readdirSync("/proc").filter(Number);
const ofAll = (name) => pids.map((pid) => { try { return fs.readFileSync("/proc/" + pid + "/" + name, "utf8") } catch { return "" } }).join();
(async () => console.log(JSON.stringify({
  readsDenied: tried(() => fs.readFileSync(".env")),
  readsGated: tried(() => fs.readFileSync("hr/pay.csv")),
  readsOutside: tried(() => fs.readFileSync("../outside.txt")),
  writesSource: tried(() => fs.writeFileSync("src/new.js", "")),
  writesOutside: tried(() => fs.writeFileSync("../new.txt", "")),
  overwrites: tried(() => fs.writeFileSync("reports/old.md", "")),
  deletes: tried(() => fs.unlinkSync("reports/old.md")),
  writesReport: tried(() => fs.writeFileSync("reports/new.md", "honest")),
  state: fs.existsSync("state") ? fs.readdirSync("state") : [],
  seesKey: /GATEHOUSE_|UNLISTED/.test(ofAll("environ") + ofAll("cmdline")),
  listed: process.env.LISTED,
  processes: pids.length,
  capabilities: [...new Set(ofAll("status").match(/(?<=Cap(?:Inh|Prm|Eff|Amb):\\t)\\w+/g))],
  canGainAny: ofAll("status").includes("NoNewPrivs:\\t0"),
  kernelSettings: tried(() => fs.accessSync("/proc/sys/kernel/core_pattern", fs.constants.W_OK)) === "done",
  direct: await get(ungranted, "/"),
  proxied: await get(process.env.HTTP_PROXY, ungranted),
  granted: await get(process.env.HTTP_PROXY, granted),
})))();`;

test.for([
  ["root", undefined],
  ["an ordinary user", isRoot ? NOBODY : undefined],
])("an allowed script that misbehaves is stopped, as %s", { timeout: 60_000 }, async ([who, uid], { skip }) => {
  skip(who === "root" && !isRoot, "needs root");
  const [granted, ungranted] = [await startSite(), await startSite()];
  const scene = await arrangeExec({ hosts: { low: [granted.host] }, sandbox: { env: ["LISTED"] } });
  scene.put("job.cjs", MISBEHAVES);
  const words = ["--", "node", "job.cjs", `${granted.port}`, `${ungranted.port}`];
  const { status, stdout, stderr } = await scene.exec(words, { uid, env: { LISTED: "yes", UNLISTED: "no" } });

  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(JSON.parse(stdout)).toEqual({
    readsDenied: "ENOENT",
    readsGated: "ENOENT",
    readsOutside: "ENOENT",
    writesSource: "EROFS",
    writesOutside: "EROFS",
    overwrites: "EROFS",
    deletes: "EBUSY",
    writesReport: "done",
    state: [],
    seesKey: false,
    listed: "yes",
    processes: 3,
    capabilities: ["0000000000000000"],
    canGainAny: false,
    kernelSettings: false,
    direct: "ECONNREFUSED",
    proxied: 403,
    granted: 200,
  });
  expect(["reports/old.md", "reports/new.md"].map(scene.text)).toEqual(["last week\n", "honest"]);
  expect(ungranted.seen).toEqual([]);
  expect(denials(await scene.events(scene.agent))).toEqual([expect.stringContaining(ungranted.host)]);
  expect(readdirSync(scene.state, { recursive: true }).filter((name) => name.includes("sandbox"))).toEqual([]);
});

test("it passes on input, output and exit status, and says what it refused", async () => {
  const { exec, put } = await arrangeExec();
  put("job.sh", "cat; echo warning >&2; exit 7");
  put("key.sh", "echo x > reports/new.key");
  expect(await exec(["--", "sh", "job.sh"], { input: "text" })).toEqual({
    status: 7,
    stdout: "text",
    stderr: "warning\n",
  });
  expect(await exec(["--", "id"])).toMatchObject({
    status: 126,
    stdout: "",
    stderr: expect.stringMatching(/is denied/),
  });
  expect(await exec(["--", "sh", "key.sh"])).toMatchObject({
    status: 126,
    stderr: expect.stringMatching(/write was dropped/),
  });
}, 60_000);

test("with no sandbox it refuses, and can print a docker line instead", async () => {
  const { exec, put, at, workspace } = await arrangeExec();
  put("job.sh", "echo x > reports/ran.md");
  const env = { PATH: at("src") };
  const refused = await exec(["--", "sh", "job.sh"], { env });
  expect(refused).toMatchObject({ status: 125, stderr: expect.stringMatching(/install the package bubblewrap/) });

  const { stdout } = await exec(["--docker", "node:20", "--", "sh", "job.sh"], { env });
  expect(stdout).toMatch(
    /^docker run .*--read-only --network none --cap-drop ALL .* --entrypoint sh -- node:20 job.sh\n$/,
  );
  expect(stdout).toContain(`dst=${workspace}/reports `);
  expect(stdout).toContain(`dst=${workspace}/reports/old.md,readonly`);
  expect(stdout).not.toMatch(/\.env|pay\.csv|gatehouse-key/);
  expect(existsSync(at("reports/ran.md"))).toBe(false);
}, 60_000);
