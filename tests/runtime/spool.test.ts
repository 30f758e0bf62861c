import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { refusalOf } from "@/tests/support/actors";
import { useApi } from "@/tests/support/api";
import { arrange, EMAIL, ORDER, problem, until } from "./support";

const disk = vi.hoisted(() => ({ synced: 0, failsToSync: false, isFull: false }));
vi.mock("node:fs", async (original) => {
  const fs = await original();
  const fdatasync = (fd, done) =>
    fs.fdatasync(fd, (error) => {
      disk.synced++;
      done(disk.failsToSync ? new Error("EIO: i/o error") : error);
    });
  const writeSync = (fd, line, ...rest) => fs.writeSync(fd, disk.isFull ? line.slice(0, 20) : line, ...rest);
  return { ...fs, fdatasync, writeSync };
});

const api = useApi();
afterEach(() => {
  vi.unstubAllEnvs();
  Object.assign(disk, { failsToSync: false, isFull: false });
});

const isPush = ({ path }) => path === "/api/v1/events";
const ran = () => "ran";
const ofType = (events, wanted) => events.filter(({ type }) => type === wanted);

test("the decision is in a file when the tool starts, and synced first if the tool is sensitive", async () => {
  const shop = await arrange(api);
  const { task } = await shop.start();
  expect(await task.call("get_order", ORDER, () => shop.spooled().at(-1))).toMatchObject({ outcome: "allow" });
  disk.failsToSync = true;
  const run = vi.fn();
  expect((await refusalOf(task.call("refund", { amount: 5 }, run))).reason).toMatch(/EIO/);
  expect(run).not.toHaveBeenCalled();
  disk.failsToSync = false;
  expect(await task.call("refund", { amount: 5 }, ran)).toBe("ran");
  const before = disk.synced;
  await task.call("get_order", ORDER, ran);
  await until(() => disk.synced > before);
});

test("a decision that can't be written stops the tool, and shows as a gap", async () => {
  const shop = await arrange(api);
  const { gatehouse, task } = await shop.start();
  const run = vi.fn();
  disk.isFull = true;
  expect(await refusalOf(task.call("get_order", ORDER, run))).toMatchObject({ code: "unavailable" });
  disk.isFull = false;
  expect(run).not.toHaveBeenCalled();
  await task.call("get_order", ORDER, run);
  await gatehouse.close();
  expect((await shop.events(task.requestId)).map(({ seq }) => seq)).toEqual([1, 4, 5]);
});

test("after kill -9, other processes send every executed call's decision, once", async () => {
  const shop = await arrange(api, { limits: "off", breaker: "off" });
  const writers = await Promise.all(
    [150, 301, 77].map((last) =>
      shop.program(`
        const task = (await connect()).task({ agent, requestId: agent + ${last} });
        for (let n = 1; ; n++) {
          await task.call("get_order", { order: "A" + n }, () => n === ${last} && process.kill(process.pid, "SIGKILL"));
        }`),
    ),
  );
  await Promise.all(writers.map(({ exited }) => exited));
  for (const file of shop.segments()) appendFileSync(file, '{"type":"decision","tim');
  const heirs = await Promise.all([shop.open(), shop.open()]);
  await Promise.all(heirs.map((heir) => heir.close()));
  for (const last of [150, 301, 77]) {
    const decisions = ofType(await shop.events(shop.agent + last), "decision");
    expect(decisions.map(({ args }) => args.order)).toEqual(Array.from({ length: last }, (_, n) => `A${n + 1}`));
  }
  expect([shop.segments(), shop.warnings]).toEqual([[], []]);
});

test("a program that forgets to close exits by itself, with everything sent", async () => {
  const shop = await arrange(api);
  const { exited } = await shop.program(
    `await (await connect()).task({ agent, requestId: agent }).call("get_order", { order: "A1" }, () => "ran");`,
  );
  expect(await exited).toBe(0);
  expect((await shop.events(shop.agent)).map(({ type }) => type)).toEqual(["input", "decision", "result"]);
  expect(shop.segments()).toEqual([]);
});

test("another container's file is sent but kept until it is too old to grow, and a reused pid only delays it", async () => {
  const shop = await arrange(api);
  const leave = async (requestId, rename) => {
    const known = shop.segments();
    await (await shop.start({ requestId }, { passive: true })).gatehouse.close();
    const file = shop.segments().find((name) => !known.includes(name));
    renameSync(file, rename(file));
  };
  await leave(`${shop.agent}-container`, (file) => file.replace(/\.\w{12}(\.\d+\.jsonl)$/, ".000000000000$1"));
  await leave(`${shop.agent}-reused`, (file) => file.replace(/\.\d{13}\./, `.${Date.now() - 60_000}.`));
  await (await shop.open()).close();
  for (const name of ["container", "reused"]) expect(await shop.events(`${shop.agent}-${name}`)).toHaveLength(1);
  expect(shop.segments()).toEqual([expect.stringContaining(".000000000000.")]);
});

test("a key that replaces another sends what that one left", async () => {
  const shop = await arrange(api);
  const { gatehouse, task } = await shop.start();
  shop.relay.cut();
  await gatehouse.close();
  expect(shop.warnings.join()).toMatch(/wait in the spool/);
  const [file] = shop.segments();
  renameSync(file, file.replace(/\.\d{13}\./, ".0."));
  await (await shop.open({ url: api.url, key: (await api.runtimeKey([shop.agent])).key })).close();
  expect(await shop.events(task.requestId)).toHaveLength(1);
});

test("a lost receipt, a damaged line and a refused event hold up nothing else", async () => {
  const shop = await arrange(api);
  const { gatehouse, task } = await shop.start();
  shop.relay.intercept = (seen) => (isPush(seen) ? problem(503, "unavailable") : undefined);
  for (const text of ["one", "damaged", "refused", "four"]) task.note({ role: "user", text });
  const [file] = shop.segments();
  writeFileSync(file, readFileSync(file, "utf8").replace('"damaged"', "\0".repeat(9)));
  let hasLostOne = false;
  shop.relay.intercept = async (seen, forward) => {
    if (!isPush(seen)) return;
    if (seen.body.includes('"refused"')) return { status: 413, body: "Too large" };
    const answer = await forward();
    if (hasLostOne || answer.status !== 200) return answer;
    hasLostOne = true;
    return { status: 502 };
  };
  await until(() =>
    gatehouse.flush().then(
      () => true,
      () => false,
    ),
  );
  expect(ofType(await shop.events(task.requestId), "note").map(({ text }) => text)).toEqual(["one", "four"]);
  expect(readFileSync(join(dirname(file), "refused.log"), "utf8")).toContain('"refused"');
});

test("a refused event that can't be set aside holds up nothing either", async () => {
  const shop = await arrange(api);
  const { gatehouse, task } = await shop.start();
  mkdirSync(join(dirname(shop.segments()[0]), "refused.log"));
  shop.relay.intercept = (seen) => (seen.body.includes('"refused"') ? { status: 413, body: "Too large" } : undefined);
  for (const text of ["refused", "next"]) task.note({ role: "user", text });
  await gatehouse.flush();
  expect(ofType(await shop.events(task.requestId), "note").map(({ text }) => text)).toEqual(["next"]);
  expect(shop.warnings).toEqual([expect.stringMatching(/^The server refused an event: /)]);
});

test("a full spool denies calls until the server has taken it", async () => {
  const shop = await arrange(api);
  const { gatehouse, task } = await shop.start({}, { maxSpoolBytes: 20_000 });
  shop.relay.cut();
  const run = vi.fn();
  let refused;
  while (!refused) refused = await task.call("get_order", ORDER, run).catch((error) => error);
  expect(refused).toMatchObject({ code: "unavailable", reason: expect.stringMatching(/spool is full/) });
  shop.relay.down = false;
  await until(() =>
    gatehouse.flush().then(
      () => true,
      () => false,
    ),
  );
  expect(ofType(await shop.events(task.requestId), "result")).toHaveLength(run.mock.calls.length);
  expect(await task.call("get_order", ORDER, ran)).toBe("ran");
});

test("a state folder that is wiped under a running process does not swallow its later events", async () => {
  const shop = await arrange(api);
  const { gatehouse, task } = await shop.start();
  rmSync(dirname(shop.segments()[0]), { recursive: true });
  await task.call("get_order", ORDER, ran);
  await gatehouse.close();
  expect((await shop.events(task.requestId)).map(({ type }) => type)).toEqual(["input", "decision", "result"]);
});

test("with no lasting disk, the server records each call before it runs, and nothing is written", async () => {
  const shop = await arrange(api);
  vi.stubEnv("AWS_LAMBDA_FUNCTION_NAME", "agent");
  vi.stubEnv("GATEHOUSE_STATE", "");
  vi.stubEnv("XDG_STATE_HOME", shop.state);
  const { task } = await shop.start({}, { state: undefined });
  const types = async () => (await shop.events(task.requestId)).map(({ type }) => type);
  expect(await task.call("get_order", ORDER, types)).toEqual(["input", "decision"]);
  expect(await types()).toEqual(["input", "decision", "result"]);
  await refusalOf(task.call("drop_database", {}, ran));
  expect(await types()).toHaveLength(4);
  const sending = task.call("send_email", EMAIL, ran);
  await shop.answer(await shop.pending(), "approve");
  expect(await sending).toBe("ran");

  shop.relay.cut();
  const run = vi.fn();
  expect(await refusalOf(task.call("get_order", ORDER, run))).toMatchObject({ code: "unavailable" });
  await expect(task.finish()).rejects.toThrow(/Can't reach/);
  expect([run.mock.calls, shop.files()]).toEqual([[], []]);
});

test("with no lasting disk, a program stays alive from task to task, and no longer", async () => {
  const shop = await arrange(api);
  const { lines, exited } = await shop.program(`
    const gatehouse = await connect({ state: false });
    for (const order of ["A1", "A2"]) {
      const task = gatehouse.task({ agent });
      console.log(await task.call("get_order", { order }, (args) => args.order));
      await task.finish();
    }`);
  expect([await exited, lines]).toEqual([0, ["A1", "A2"]]);
});
