import { execFileSync } from "node:child_process";
import { callsOn, grantsOf, policiesOf } from "@/tests/bench/decisions/fleet";
import { answersPerSecond, post } from "@/tests/bench/support/http-load";
import { alternate } from "@/tests/bench/support/measure";
import { scratchFolder, startGatehouse } from "@/tests/bench/support/programs";
import { heading, report } from "@/tests/bench/support/report";
import { startServer } from "@/tests/support/server-process";

const SOAK_ROUNDS = Number(process.env.BENCH_SOAK_ROUNDS ?? 6);

export default async function run() {
  heading("The server, with the console and its private PostgreSQL");
  const GATEHOUSE_DATA = scratchFolder();
  const { ready } = await alternate({
    async ready() {
      const start = performance.now();
      const server = await startServer({ env: { GATEHOUSE_DATA } });
      const seconds = (performance.now() - start) / 1000;
      await server.stop();
      return seconds;
    },
  });
  report("Ready", ready, "s", { atMost: 3 });

  const server = await startGatehouse({ pages: true });
  const grants = grantsOf(1_000);
  const policies = policiesOf(grants);
  for (const policy of policies) await server.publish({ ...policy, breaker: "off" });
  const headers = { authorization: `Bearer ${(await server.runtimeKey(policies.map(({ agent }) => agent))).key}` };
  const requests = callsOn(grants, 20_000)
    .filter(({ tier }) => tier === "low")
    .map(({ tier, ...call }, n) =>
      post("/api/v1/decide", { ...call, request_id: `request-${n}` }, (body) => body.includes(tier), headers),
    );

  const resident = [];
  for (let round = 0; round < SOAK_ROUNDS; round++) {
    await Promise.all([answersPerSecond({ port: server.port, requests, seconds: 10 }), fetch(`${server.url}/sign-in`)]);
    resident.push(Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.child.pid)])) / 1024);
  }
  report(`Resident at its highest, over ${SOAK_ROUNDS * 10} s of full load`, Math.max(...resident), "MB", {
    atMost: 400,
  });
  report("Resident at the end ÷ halfway", resident.at(-1) / resident[Math.floor(SOAK_ROUNDS / 2) - 1], "×");
}
