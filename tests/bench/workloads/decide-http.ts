import { cerbosRequest, cerbosServer } from "@/tests/bench/decisions/cerbos";
import { callsOn, factsOf, grantsOf, policiesOf } from "@/tests/bench/decisions/fleet";
import { opaServer } from "@/tests/bench/decisions/opa";
import { answersPerSecond, post } from "@/tests/bench/support/http-load";
import { alternate, ratios } from "@/tests/bench/support/measure";
import { startGatehouse } from "@/tests/bench/support/programs";
import { heading, report } from "@/tests/bench/support/report";

const BATCH = 100;
const BATCHED = `Gatehouse, ${BATCH} a request, 8 connections`;

export default async function run() {
  heading("Decisions over HTTP, logged: 1,000 grants, 64 connections");
  const grants = grantsOf(1_000);
  // The peers have no inbox to open a request in.
  const calls = callsOn(grants, 20_000).filter(({ tier }) => tier === "low" || tier === "deny");
  const policies = policiesOf(grants).map((policy) => ({ ...policy, breaker: "off" }));

  const gatehouse = await startGatehouse({ pages: true });
  // As on a real server, the console has been used.
  await fetch(`${gatehouse.url}/sign-in`);
  for (const policy of policies) await gatehouse.publish(policy);
  const { key } = await gatehouse.runtimeKey(policies.map((policy) => policy.agent));
  const headers = { authorization: `Bearer ${key}` };
  const has = (text) => (body) => body.includes(text);
  const load = (port, requests) => () => answersPerSecond({ port, requests });

  const batches = Array.from({ length: calls.length / BATCH }, (_, n) => calls.slice(n * BATCH, (n + 1) * BATCH));
  const batchRequests = batches.map((batch, n) => {
    const tiers = batch.map(({ tier }) => `"tier":"${tier}"`).join();
    const body = { calls: batch.map(({ tier, ...call }) => ({ ...call, request_id: `batch-${n}` })) };
    return post("/api/v1/decide/batch", body, (answer) => answer.match(/"tier":"\w+"/g)?.join() === tiers, headers);
  });

  const figures = await alternate({
    [BATCHED]: async () =>
      BATCH * (await answersPerSecond({ port: gatehouse.port, requests: batchRequests, connections: 8 })),
    Gatehouse: load(
      gatehouse.port,
      calls.map(({ tier, ...call }, n) =>
        post("/api/v1/decide", { ...call, request_id: `request-${n}` }, has(`"tier":"${tier}"`), headers),
      ),
    ),
    OPA: load(
      await opaServer(grants),
      calls.map((call) => post("/v1/data/gate/tier", { input: factsOf(call) }, has(`"result":"${call.tier}"`))),
    ),
    Cerbos: load(
      await cerbosServer(grants),
      calls.map((call) =>
        post("/api/check/resources", cerbosRequest(call), has(call.tier === "low" ? "EFFECT_ALLOW" : "EFFECT_DENY")),
      ),
    ),
  });
  for (const [name, rates] of Object.entries(figures)) report(name, rates, "/s");
  report("Gatehouse ÷ OPA", ratios(figures.Gatehouse, figures.OPA), "×", { atLeast: 1 });
  report("Gatehouse in batches ÷ OPA", ratios(figures[BATCHED], figures.OPA), "×", { atLeast: 2 });
  report("Gatehouse ÷ Cerbos", ratios(figures.Gatehouse, figures.Cerbos), "×", { atLeast: 2 });
}
