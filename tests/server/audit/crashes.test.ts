import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import split from "split2";
import { expect, onTestFinished, test, vi } from "vitest";
import { verifyExport } from "@/lib/ledger/verify-export";
import { connect } from "@/lib/runtime";
import { actors } from "@/tests/support/actors";
import { ADMIN_KEY } from "@/tests/support/api";
import { build, sdkFile } from "@/tests/support/built";
import { freePort } from "@/tests/support/free-port";
import { shopPolicy } from "@/tests/support/policies";
import { postgresOf } from "@/tests/support/processes";
import { cleanEnvironment, startServer } from "@/tests/support/server-process";
import { temporaryFolder } from "@/tests/support/temporary-folder";
import { verified } from "./support";

const ROUNDS = Number(process.env.CRASH_ROUNDS ?? 3);
const PATIENCE = { timeout: 60_000, interval: 20 };

test(`after ${ROUNDS} kills under load, every call that ran has its decision exactly once`, {
  timeout: 120_000 + ROUNDS * 30_000,
}, async () => {
  await build("runtime");
  const folder = temporaryFolder();
  const [ranFile, state] = [join(folder, "ran"), join(folder, "state")];
  writeFileSync(ranFile, "");
  const env = { GATEHOUSE_DATA: join(folder, "data"), GATEHOUSE_ADMIN_KEY: ADMIN_KEY, PORT: String(await freePort()) };
  let server = await startServer({ env, pages: false });
  onTestFinished(() => server.stop());
  const { url } = server;
  const api = actors(url, ADMIN_KEY);
  // The load is meant, so nothing may slow it.
  await api.publish(shopPolicy("shop", { limits: "off", breaker: "off" }));
  const { key, client } = await api.runtimeKey(["shop"]);

  function startAgent() {
    const child = spawn(process.execPath, [join(import.meta.dirname, "busy-agent.js"), sdkFile, ranFile], {
      env: { ...cleanEnvironment(), GATEHOUSE_URL: url, GATEHOUSE_KEY: key, GATEHOUSE_STATE: state },
      stdio: "inherit",
    });
    const exited = once(child, "exit");
    return () => child.kill("SIGKILL") && exited;
  }
  let killAgent = startAgent();
  onTestFinished(() => killAgent());

  // A client with no spool, which runs a call only once /decide has answered.
  const answered = [];
  const refusals = new Set();
  let isAsking = true;
  onTestFinished(() => {
    isAsking = false;
  });
  const asking = Array.from({ length: 4 }, async () => {
    while (isAsking) {
      const body = {
        agent: "shop",
        tool: "refund",
        args: { amount: 5 },
        request_id: randomUUID(),
        attempt_id: randomUUID(),
      };
      await client("POST /api/v1/decide", { body }).then(
        ({ outcome, reason }) => (outcome === "allow" ? answered.push(body.attempt_id) : refusals.add(reason)),
        () => sleep(20),
      );
    }
  });

  async function restartServer() {
    await server.stop("SIGKILL");
    server = await startServer({ env, pages: false });
  }
  const kills = [
    async () => {
      await killAgent();
      killAgent = startAgent();
    },
    restartServer,
    async () => {
      process.kill(postgresOf(env.GATEHOUSE_DATA).pid, "SIGKILL");
      await Promise.race([server.exited, sleep(300)]);
      await restartServer();
    },
  ];
  for (let round = 0; round < ROUNDS; round++) {
    const before = [statSync(ranFile).size, answered.length];
    await vi.waitFor(() => {
      expect(statSync(ranFile).size, `the agent's calls in round ${round}`).toBeGreaterThan(before[0]);
      expect(answered.length, `answers in round ${round} ${[...refusals]}`).toBeGreaterThan(before[1]);
    }, PATIENCE);
    await sleep(Math.random() * 600);
    await kills[round % kills.length]();
  }
  isAsking = false;
  await Promise.all([killAgent(), ...asking]);

  // The next process on that state folder sends what the dead ones left.
  await (await connect({ url, key, state })).close();

  const decisions = new Map();
  async function* countDecisions(lines) {
    for await (const line of lines) {
      const { event } = JSON.parse(line);
      if (event?.outcome === "allow") decisions.set(event.call_id, (decisions.get(event.call_id) ?? 0) + 1);
      yield line;
    }
  }
  const { body } = await api.admin.raw("GET /api/v1/audit/export");
  expect(await pipeline(body, split(), countDecisions, (lines) => verifyExport(lines))).toMatchObject({
    ok: true,
    faults: [],
  });
  const ran = [...readFileSync(ranFile, "utf8").trim().split("\n"), ...answered];
  expect(ran.filter((call) => decisions.get(call) !== 1)).toEqual([]);
  expect([...decisions.values()].filter((count) => count > 1)).toEqual([]);
  expect(await verified(api)).toMatchObject({ ok: true, faults: [] });
  expect(await api.admin("GET /api/v1/audit/completeness")).toMatchObject({
    gaps: { count: 0 },
    without_decision: { count: 0 },
    refused_events: 0,
  });
  console.info(`${ran.length} calls ran through ${ROUNDS} kills.`);
});
