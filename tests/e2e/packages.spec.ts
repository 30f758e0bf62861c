import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "@playwright/test";
import { root } from "@/tests/support/built";
import { cleanEnvironment, startServer } from "@/tests/support/server-process";

const policy = `
agent: support
tools:
  lookup: { input: { type: object }, tier: low }
  refund: { input: { type: object }, tier: medium }
`;

const agent = `
import { connect } from "gatehouse";

const gatehouse = await connect();
const task = gatehouse.task({ agent: "support", requestId: "installed" });
for (const tool of ["lookup", "refund", "erase"]) {
  const outcome: string = await task.call(tool, {}, () => "ran").catch(() => "refused");
  console.log(tool, outcome);
}
await gatehouse.close();

// @ts-expect-error The types are real: an agent's name is text.
export const misuse = () => gatehouse.task({ agent: 1 });
`;

const admin = { name: "Admin", email: "admin@example.com", password: "correct horse battery staple" };
let scratch;

test.describe.configure({ timeout: 480_000 });
test.beforeEach(() => {
  scratch = mkdtempSync(join(tmpdir(), "gatehouse-package-"));
});
test.afterEach(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

async function run(cwd, [program, ...args], env = {}) {
  const options = { cwd, env: { ...cleanEnvironment(), ...env }, maxBuffer: 1e8 };
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(error.message + error.stdout);
  });
  return stdout;
}

async function projectWith(name, dependency) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  await run(folder, ["npm", "install", "--prefer-offline", "--no-audit", "--no-fund", dependency]);
  return folder;
}

/** From an installed server and the runtime package that it serves: publish, call, approve, and read the log. */
async function expectMainJob(project, page) {
  const command = [join(project, "node_modules/.bin/gatehouse-server")];
  const server = await startServer({ command, cwd: project });
  try {
    const api = async (path, body, token) => {
      const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
      const method = body ? "POST" : "GET";
      return (await fetch(`${server.url}/api/v1/${path}`, { method, headers, body: JSON.stringify(body) })).json();
    };
    await api("setup", { ...admin, token: new URL(server.setupLink).hash.slice(1) });
    const { sid } = await api("sessions", { email: admin.email, password: admin.password });

    const tarball = join(scratch, "gatehouse-runtime.tgz");
    const served = await fetch(`${server.url}/api/v1/runtime/gatehouse-runtime.tgz`);
    writeFileSync(tarball, Buffer.from(await served.arrayBuffer()));
    expect(statSync(tarball).size).toBeLessThan(3_000_000);
    const app = await projectWith("agent", tarball);
    writeFileSync(join(app, "support.yaml"), policy);
    writeFileSync(join(app, "agent.ts"), agent);
    const types = ["--strict", "--module", "nodenext", "--types", "node", "--typeRoots", `${root}/node_modules/@types`];
    await run(app, [join(root, "node_modules/.bin/tsc"), ...types, "agent.ts"]);

    const as = (key) => ({ GATEHOUSE_URL: server.url, GATEHOUSE_KEY: key, GATEHOUSE_STATE: join(app, "state") });
    const token = await api("me/tokens", { name: "cli" }, sid);
    await run(app, [join(app, "node_modules/.bin/gatehouse"), "apply", "support.yaml"], as(token.key));
    const { key } = await api("keys", { name: "agent", agents: ["support"] }, sid);
    const printed = run(app, [process.execPath, "agent.js"], as(key));

    const pending = async () => (await api("approvals?status=pending", undefined, sid)).items;
    await expect.poll(pending).toHaveLength(1);
    await api(`approvals/${(await pending())[0].id}/decision`, { decision: "approve" }, sid);
    expect(await printed).toBe("lookup ran\nrefund ran\nerase refused\n");
    const { events } = await api("requests/installed", undefined, sid);
    expect(events.filter(({ type }) => type === "result")).toHaveLength(2);

    await page.goto(server.url);
    await page.getByLabel("Email").fill(admin.email);
    await page.getByLabel("Password", { exact: true }).fill(admin.password);
    await page.getByRole("button", { name: "Sign in" }).click();
    await expect(page.getByRole("link", { name: "Agents" }).first()).toBeVisible();
  } finally {
    await server.stop();
  }
}

test("the server works installed from npm pack", async ({ page }) => {
  const [{ filename }] = JSON.parse(await run(root, ["npm", "pack", "--json", `--pack-destination=${scratch}`]));
  await expectMainJob(await projectWith("server", join(scratch, filename)), page);
});

test("the server works installed from a git URL", async ({ page }) => {
  const repository = join(scratch, "repository");
  const files = await run(root, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of files.split("\0")) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(repository, file));
  }
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], [...identity, "commit", "--message=Snapshot"]]) {
    await run(repository, ["git", ...args]);
  }
  await expectMainJob(await projectWith("server", `git+file://${repository}`), page);
});
