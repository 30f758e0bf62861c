import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { actors } from "@/tests/support/actors";
import { ADMIN_KEY } from "@/tests/support/api";
import { createDatabase } from "@/tests/support/database";
import { startMailServer, startReceiver } from "@/tests/support/receivers";
import { startServer } from "@/tests/support/server-process";
import { temporaryFolder } from "@/tests/support/temporary-folder";
import { closing, eventually, NOTICE } from "./support";

async function installation(variables) {
  const database = await createDatabase();
  const pool = new pg.Pool({ connectionString: database.url });
  onTestFinished(() => pool.end().then(() => database.drop()));
  const env = {
    DATABASE_URL: database.url,
    GATEHOUSE_SECRET: "s".repeat(32),
    GATEHOUSE_ADMIN_KEY: ADMIN_KEY,
    ...variables,
  };
  async function start() {
    const server = await startServer({ env, pages: false });
    onTestFinished(() => server.stop());
    const { admin } = actors(server.url, ADMIN_KEY);
    const addChannel = (settings) => admin("POST /api/v1/notifications/channels", { body: { name: "test", settings } });
    return { ...server, admin, addChannel };
  }
  return { pool, start };
}

test("a delivery that a killed server had under way is due again within 30 s", async () => {
  const { pool, start } = await installation({ GATEHOUSE_NOTIFY_PRIVATE_ADDRESSES: "127.0.0.0/8" });
  const receiver = await closing(startReceiver());
  receiver.answer = () => {};
  const first = await start();
  await first.addChannel({ type: "webhook", url: receiver.url });
  await pool.query("INSERT INTO notification_outbox (notice) VALUES ($1)", [JSON.stringify(NOTICE)]);
  await eventually(() => expect(receiver.requests).toHaveLength(1));
  await first.stop("SIGKILL");

  receiver.answer = (response) => response.end();
  await pool.query("UPDATE notification_deliveries SET due_at = due_at - interval '30 seconds'");
  await start();
  await eventually(() => expect(receiver.requests).toHaveLength(2));
  expect(receiver.requests[1].headers["webhook-id"]).toBe(receiver.requests[0].headers["webhook-id"]);
}, 90_000);

test("mail goes over STARTTLS and over TLS, with its password", async () => {
  const folder = temporaryFolder();
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=test";
  execFileSync("openssl", [...request.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], {
    cwd: folder,
    stdio: "pipe",
  });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(folder, name)));
  const { admin, addChannel } = await (await installation({ NODE_EXTRA_CA_CERTS: join(folder, "cert") })).start();

  for (const security of ["starttls", "tls"]) {
    const { mails, settings } = await closing(
      startMailServer({ key, cert, disabledCommands: [], secure: security === "tls" }),
    );
    const { id } = await addChannel({ ...settings, security, username: "user", password: " pass word " });
    expect(await admin("POST /api/v1/notifications/channels/{id}/test", { params: { id } })).toMatchObject({
      status: "sent",
      detail: null,
    });
    expect(mails).toMatchObject([{ secure: true, user: "user: pass word ", subject: "Test from Gatehouse" }]);
  }
}, 90_000);
