import { readFileSync, statSync, writeFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { sha256 } from "@/lib/ledger/digest";
import { refusalOf } from "@/tests/support/actors";
import { ADMIN_KEY, useApi } from "@/tests/support/api";
import { arrange, EMAIL, ORDER, takes, until } from "./support";

const api = useApi();
afterEach(() => vi.useRealTimers());

const HOUR = 3_600_000;
const DENYING = { tools: { get_order: { input: takes({ order: {} }), tier: "deny" } } };
const ask = (task) => task.call("get_order", ORDER, () => "ran").catch((error) => error.reason);
const isBundle = ({ path }) => path.startsWith("/api/v1/bundle");
const cacheFile = (shop) => shop.files().find((file) => file.endsWith("bundle.json"));
const listed = async ({ agent }) => (await api.admin("GET /api/v1/runtimes", { query: { agent } })).items[0];

function moveClock(ms) {
  const now = Date.now() + ms;
  vi.useFakeTimers({ toFake: ["Date"], now });
}

test("a new version reaches a running task, even one that never yields, and the runtime reports it", async () => {
  const shop = await arrange(api, { limits: "off", breaker: "off" });
  const { gatehouse, task } = await shop.start();
  const publishing = shop.publish(DENYING);
  while ((await ask(task)) === "ran");
  await publishing;
  await until(async () => (await listed(shop))?.loaded[shop.agent] === 2);
  await gatehouse.close();
  expect(await listed(shop)).toMatchObject({
    id: gatehouse.id,
    kind: "sdk",
    status: "signed_off",
    controls_current: true,
  });
});

test("a person's token is refused, and never sent", async () => {
  const shop = await arrange(api);
  await expect(shop.open({ key: ADMIN_KEY })).rejects.toThrow(/never a person's token/);
  await expect(shop.open({ key: shop.key.slice(0, -1) })).rejects.toThrow(/cut short/);
  expect(shop.relay.seen).toEqual([]);
});

test("a bundle that is altered, or meant for another key, is refused", async () => {
  const shop = await arrange(api);
  const genuine = await shop.client("GET /api/v1/bundle");
  const foreign = await (await api.runtimeKey([shop.agent], "demo")).client("GET /api/v1/bundle");
  const cases = [
    [{ ...genuine, policies: genuine.policies.replace("deny", "low") }, /does not match its signed head/],
    [{ ...genuine, controls: `${genuine.controls} ` }, /does not match its signed head/],
    [{ ...genuine, head: { ...genuine.head, payload: `${genuine.head.payload} ` } }, /signature/],
    [
      { ...genuine, head: { ...genuine.head, certificate: { ...genuine.head.certificate, root_key: "x" } } },
      /another Gatehouse/,
    ],
    [foreign, /another key or environment/],
    [{}, /bundle was refused/],
  ];
  for (const [bundle, why] of cases) {
    shop.relay.intercept = () => ({ status: 200, body: JSON.stringify(bundle) });
    await expect(shop.open()).rejects.toThrow(why);
  }
  expect(shop.files()).toEqual([]);
});

test("an older bundle can't bring back an older policy", async () => {
  const shop = await arrange(api);
  const old = await shop.client("GET /api/v1/bundle");
  await shop.publish(DENYING);
  await (await shop.open()).close();
  shop.relay.intercept = (seen) => (isBundle(seen) ? { status: 200, body: JSON.stringify(old) } : undefined);
  expect(await ask((await shop.start()).task)).not.toBe("ran");
  const report = await until(async () => (await listed(shop)).error && listed(shop));
  expect(report).toMatchObject({ loaded: { [shop.agent]: 2 }, error: expect.stringMatching(/older/) });
});

test("with the server down it starts from the cache, unless that was altered; approvals never pass", async () => {
  const shop = await arrange(api);
  await (await shop.open()).close();
  expect(statSync(cacheFile(shop)).mode & 0o777).toBe(0o600);
  shop.relay.cut();
  const { task } = await shop.start();
  expect(await ask(task)).toBe("ran");
  await refusalOf(task.call("send_email", EMAIL, () => "ran", { signal: AbortSignal.timeout(200) }));

  writeFileSync(cacheFile(shop), readFileSync(cacheFile(shop), "utf8").replace("deny", "low"));
  await expect(shop.open()).rejects.toThrow(/Can't reach Gatehouse/);
  expect(shop.warnings.join()).toMatch(/cached policies were ignored/);
});

test("it denies past offline_for, which a clock set back does not put off, and recovers with the server", async () => {
  const shop = await arrange(api, { offline_for: "1s" });
  const { task } = await shop.start();
  shop.relay.cut();
  moveClock(-HOUR);
  await until(async () => /offline_for/.test(await ask(task)));
  vi.useRealTimers();
  shop.relay.down = false;
  await until(async () => (await ask(task)) === "ran");
});

test("time asleep counts, and stays counted", async () => {
  const shop = await arrange(api);
  const { task } = await shop.start();
  shop.relay.cut();
  moveClock(2 * HOUR);
  expect(await ask(task)).toMatch(/offline_for/);
  expect(await ask((await shop.start()).task)).toMatch(/offline_for/);
  moveClock(-2 * HOUR);
  expect(await ask(task)).toMatch(/offline_for/);
  moveClock(-HOUR);
  expect(await ask((await shop.start()).task)).toMatch(/offline_for/);
});

test("a revoked key denies at once, and after a restart without the server", async () => {
  const shop = await arrange(api);
  const { task } = await shop.start();
  expect(await ask(task)).toBe("ran");
  await api.admin("DELETE /api/v1/keys/{id}", { params: { id: shop.keyId } });
  await until(async () => /no longer accepts/.test(await ask(task)));
  shop.relay.cut();
  await expect(shop.open()).rejects.toMatchObject({ code: "key_revoked" });
  await expect(shop.open({ passive: true })).rejects.toMatchObject({ code: "key_revoked" });
});

test("a passive process with a current cache makes no request, and a lasting one sends its events", async () => {
  const shop = await arrange(api);
  const lasting = await shop.open();
  const { lines, exited } = await shop.program(
    `const task = (await connect({ passive: true })).task({ agent, requestId: agent });
     console.log((await task.authorize("get_order", { order: "A1" })).decision.outcome);`,
    { GATEHOUSE_URL: `${shop.relay.url}/passive` },
  );
  expect([await exited, lines]).toEqual([0, ["allow"]]);
  expect(shop.relay.seen.filter(({ path }) => path.startsWith("/passive"))).toEqual([]);
  await lasting.flush();
  expect((await shop.events(shop.agent)).map(({ type }) => type)).toEqual(["input", "decision"]);
});

test("the breaker's state in a bundle binds the callers that it names", async () => {
  const shop = await arrange(api);
  const genuine = await shop.client("GET /api/v1/bundle");
  const restrictions = [2, 3].map((level) => ({ level, scope: { user: `level-${level}` }, reason: "Testing" }));
  const controls = JSON.stringify({ ...JSON.parse(genuine.controls), restrictions });
  const head = await api.services.signer.signHead({
    ...JSON.parse(genuine.head.payload),
    controls_digest: sha256(controls),
  });
  shop.relay.intercept = (seen) =>
    isBundle(seen) ? { status: 200, body: JSON.stringify({ ...genuine, head, controls }) } : undefined;
  const gatehouse = await shop.open();
  const outcomes = (user) => {
    const task = gatehouse.task({ agent: shop.agent, user });
    const calls = [task.call("get_order", ORDER, () => "ran"), task.call("refund", { amount: 5 }, () => "ran")];
    return Promise.all(calls.map((call) => call.catch((error) => error.decision.rule)));
  };
  expect(await outcomes("other")).toEqual(["ran", "ran"]);
  expect(await outcomes("level-2")).toEqual(["ran", "breaker"]);
  expect(await outcomes("level-3")).toEqual(["breaker", "breaker"]);
});
