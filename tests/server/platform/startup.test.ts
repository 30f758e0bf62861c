import { once } from "node:events";
import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { GENESIS_HASH, linkHash } from "@/lib/ledger/chain";
import { clusterUrl } from "@/lib/server/platform/postgres/cluster-folder";
import { withConnection } from "@/lib/server/platform/postgres/connect";
import { build } from "@/tests/support/built";
import { createDatabase } from "@/tests/support/database";
import { isRunning, postgresOf } from "@/tests/support/processes";
import { serverCommand, spawnServer, startServer } from "@/tests/support/server-process";
import { temporaryFolder } from "@/tests/support/temporary-folder";

const admin = { email: "admin@example.com", password: "correct horse battery staple" };
const patiently = { timeout: 20_000 };

beforeAll(() => build("server", "examples", "package"), 180_000);

async function start(env, command = undefined) {
  const server = await startServer({ env, pages: false, command });
  onTestFinished(() => server.stop());
  return server;
}

const run = (args, env) => spawnServer([...serverCommand, "--api-only", ...args], env).exited;
const refusal = (pattern) => ({ status: 1, output: expect.stringMatching(new RegExp(`^.*${pattern}.*\\n$`)) });

async function post({ url }, path, body) {
  const headers = { "content-type": "application/json" };
  return (await fetch(`${url}/api/v1/${path}`, { method: "POST", headers, body: JSON.stringify(body) })).status;
}

function createAdmin(server) {
  return post(server, "setup", { ...admin, name: "Admin", token: /[\w-]+$/.exec(server.setupLink)[0] });
}

const privateUrl = ({ GATEHOUSE_DATA }) =>
  clusterUrl(join(GATEHOUSE_DATA, "postgres"), postgresOf(GATEHOUSE_DATA).socketFolder);

/** The hashes of the audit log, each recomputed from its event and the one before. */
async function verifiedLog(url) {
  const { rows } = await withConnection(url, (client) =>
    client.query("SELECT * FROM events ORDER BY stream, position"),
  );
  const heads = new Map();
  for (const event of rows) {
    const link = {
      ...event,
      occurred_at: event.occurred_at.toISOString(),
      received_at: event.received_at.toISOString(),
    };
    expect(linkHash({ ...link, previous: heads.get(event.stream) ?? GENESIS_HASH })).toBe(event.hash);
    heads.set(event.stream, event.hash);
  }
  return rows.map(({ hash }) => hash);
}

async function listeningPort() {
  const other = createServer().listen(0, "127.0.0.1");
  await once(other, "listening");
  onTestFinished(() => other.close());
  return { other, port: other.address().port };
}

test("a first start, then kill -9 and Ctrl-C: nothing is left running and nothing is lost", async () => {
  const folder = join(temporaryFolder(), "my data, with a long name ".repeat(5).trim());
  const env = { GATEHOUSE_DATA: folder };
  let server = await start(env);
  expect(server.setupLink).toMatch(/^http:\/\/localhost:\d+\//);
  expect(statSync(join(folder, "secret")).mode & 0o777).toBe(0o600);
  expect(await createAdmin(server)).toBe(201);
  expect(await run([], env)).toEqual(refusal("Another Gatehouse server is using the data folder"));

  const killed = postgresOf(folder);
  await server.stop("SIGKILL");
  server = await start(env);
  expect(isRunning(killed.pid)).toBe(false);
  expect(existsSync(killed.socketFolder)).toBe(false);
  expect(server.setupLink).toBeUndefined();
  expect(await post(server, "sessions", admin)).toBe(201);

  const interrupted = postgresOf(folder);
  expect(await server.stop("SIGINT")).toMatchObject({ status: 0 });
  expect(isRunning(interrupted.pid)).toBe(false);
}, 180_000);

test("kill -9 of npm stops the server and its PostgreSQL; kill -9 of PostgreSQL is reported and recovered from", async () => {
  const env = { GATEHOUSE_DATA: temporaryFolder() };
  const underNpm = await start(env, ["npm", "start", "--", "--api-only"]);
  const { pid } = postgresOf(env.GATEHOUSE_DATA);
  await underNpm.stop("SIGKILL");
  await expect.poll(() => isRunning(pid), patiently).toBe(false);
  await expect(fetch(underNpm.url)).rejects.toThrow();

  const server = await start(env);
  expect(await createAdmin(server)).toBe(201);
  process.kill(postgresOf(env.GATEHOUSE_DATA).pid, "SIGKILL");
  expect(await server.exited).toEqual({ status: 1, output: expect.stringContaining("PostgreSQL stopped. See ") });
  expect(await post(await start(env), "sessions", admin)).toBe(201);
}, 180_000);

test("a request in flight is answered before the server stops", async () => {
  const database = await createDatabase();
  onTestFinished(database.drop);
  const server = await start({ DATABASE_URL: database.url });
  const body = JSON.stringify(admin);
  const socket = connect(Number(new URL(server.url).port), "127.0.0.1");
  const headers = ["Host: localhost", "Content-Type: application/json", `Content-Length: ${body.length}`];
  socket.write(["POST /api/v1/sessions HTTP/1.1", ...headers, "Expect: 100-continue", "", ""].join("\r\n"));
  await once(socket, "data");

  const stopped = server.stop();
  await expect.poll(() => fetch(server.url).catch(() => "refused"), patiently).toBe("refused");
  socket.write(body);

  expect(await text(socket)).toMatch(/^HTTP\/1.1 401/);
  expect(await stopped).toMatchObject({ status: 0 });
});

test("a busy port, an unreachable database and an unusable data folder each get one line", async () => {
  const { other, port } = await listeningPort();
  const GATEHOUSE_DATA = temporaryFolder();
  expect(await run([], { GATEHOUSE_DATA, PORT: port })).toEqual(refusal(`Port ${port} is in use`));

  await once(other.close(), "close");
  const unreachable = await run([], { GATEHOUSE_DATA, DATABASE_URL: `postgres://app:hunter2@127.0.0.1:${port}/app` });
  expect(unreachable).toEqual(refusal(`Cannot connect to PostgreSQL at 127.0.0.1:${port}`));
  expect(unreachable.output).not.toContain("hunter2");

  writeFileSync(join(GATEHOUSE_DATA, "file"), "");
  expect(await run([], { GATEHOUSE_DATA: join(GATEHOUSE_DATA, "file/data") })).toEqual(refusal("not a directory"));
});

test("a wrong or missing secret gets one line, and no new secret is made", async () => {
  const database = await createDatabase({ empty: true });
  onTestFinished(database.drop);
  const env = { GATEHOUSE_DATA: temporaryFolder(), DATABASE_URL: database.url };
  const file = join(env.GATEHOUSE_DATA, "secret");
  await (await start(env)).stop();

  expect(await run([], { ...env, GATEHOUSE_SECRET: "x".repeat(32) })).toEqual(refusal("GATEHOUSE_SECRET is not the"));
  renameSync(file, `${file}.kept`);
  expect(await run([], env)).toEqual(refusal("a secret that is missing here"));
  expect(existsSync(file)).toBe(false);
  await start({ ...env, GATEHOUSE_SECRET: readFileSync(`${file}.kept`, "utf8") });
}, 180_000);

test("a backup of a running server restores into an empty folder or database, and over nothing else", async () => {
  const [backup, original] = [temporaryFolder(), { GATEHOUSE_DATA: temporaryFolder() }];
  expect(await run(["backup", backup], original)).toEqual(refusal("There is no database in"));
  const server = await start(original);
  await createAdmin(server);
  expect(await run(["backup", backup], original)).toMatchObject({ status: 0 });
  expect(statSync(join(backup, "database.dump")).mode & 0o777).toBe(0o600);
  expect(await run(["backup", backup], original)).toEqual(refusal("is not empty"));

  const database = await createDatabase({ empty: true });
  onTestFinished(database.drop);
  const elsewhere = { GATEHOUSE_DATA: temporaryFolder(), DATABASE_URL: database.url };
  const damaged = temporaryFolder();
  writeFileSync(join(damaged, "database.dump"), readFileSync(join(backup, "database.dump")).subarray(0, -100));
  writeFileSync(join(damaged, "secret"), readFileSync(join(backup, "secret")));
  expect(await run(["restore", damaged], elsewhere)).toEqual(refusal("pg_restore: error"));

  const log = await verifiedLog(privateUrl(original));
  expect(log).not.toEqual([]);
  for (const env of [{ GATEHOUSE_DATA: temporaryFolder() }, elsewhere]) {
    expect(await run(["restore", backup], env)).toMatchObject({ status: 0 });
    const restored = await start(env);
    expect(await verifiedLog(env.DATABASE_URL ?? privateUrl(env))).toEqual(expect.arrayContaining(log));
    expect(await post(restored, "sessions", admin)).toBe(201);
  }
  expect(await run(["restore", backup], elsewhere)).toEqual(refusal("already holds data"));
}, 180_000);
