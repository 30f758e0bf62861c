import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { rootFingerprintIn } from "@/lib/contracts/runtime-key";
import { connect } from "@/lib/runtime";
import { actors, PASSWORD } from "@/tests/support/actors";
import { build, cliFile } from "@/tests/support/built";
import { freePort } from "@/tests/support/free-port";
import { serverCommand, spawnServer, startServer } from "@/tests/support/server-process";
import { temporaryFolder } from "@/tests/support/temporary-folder";
import { ADMIN_KEY, APPROVER } from "./scene";

const formats = join(import.meta.dirname, "formats");

describe.each(readdirSync(formats))("what version %s stored", (version) => {
  const stored = (name) => join(formats, version, name);
  const key = readFileSync(stored("runtime-key"), "utf8");

  test("its database, bundle cache and spool open whole", { timeout: 180_000 }, async ({ onTestFinished }) => {
    await build("server");
    const env = { GATEHOUSE_DATA: temporaryFolder(), PORT: String(await freePort()) };
    const state = temporaryFolder();
    cpSync(stored("state"), state, { recursive: true });
    const gatehouse = await connect({ url: `http://127.0.0.1:${env.PORT}`, key, state, onWarning() {} });
    expect(await gatehouse.task({ agent: "shop" }).call("get_order", { order: "A-3" }, () => "offline")).toBe(
      "offline",
    );

    const restored = await spawnServer([...serverCommand, "restore", stored("backup")], env).exited;
    expect(restored.status, restored.output).toBe(0);
    const server = await startServer({ env, pages: false });
    onTestFinished(() => gatehouse.close().then(() => server.stop()));
    const { admin, anonymous } = actors(server.url, ADMIN_KEY);
    const story = (request_id) =>
      admin("GET /api/v1/requests/{request_id}", { params: { request_id } }).then(({ events }) =>
        events.map(({ type }) => type),
      );

    expect(await anonymous("POST /api/v1/sessions", { body: { email: APPROVER, password: PASSWORD } })).toHaveProperty(
      "sid",
    );
    const versions = await admin("GET /api/v1/agents/{name}/versions", { params: { name: "shop" } });
    expect(versions.items.map(({ message }) => message)).toEqual(["Second", "First"]);
    expect((await admin("GET /api/v1/approvals")).items).toMatchObject([
      { status: "used", decided_by: APPROVER, args: { amount: 200 } },
    ]);
    expect(await story("done")).toEqual(["input", "decision", "approval", "decision", "result", "output"]);
    await expect
      .poll(() => story("spooled").catch(() => []), { timeout: 60_000 })
      .toEqual(["input", "decision", "result"]);
    expect(await admin("POST /api/v1/audit/verification", { body: {} })).toMatchObject({ ok: true });
  });

  test("its export verifies", { timeout: 120_000 }, async () => {
    await build("runtime");
    const args = [cliFile, "verify", stored("log.jsonl"), "--fingerprint", rootFingerprintIn(key)];
    expect((await promisify(execFile)(process.execPath, args)).stdout).toMatch(/^Intact/);
  });
});
