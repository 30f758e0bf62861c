import { setFlagsFromString } from "node:v8";
import { callsOn, grantsOf, policiesOf } from "@/tests/bench/decisions/fleet";
import { agentGovernance, casbin, casl, cedarWasm } from "@/tests/bench/decisions/libraries";
import { opaInProcess } from "@/tests/bench/decisions/opa";
import { alternate, rateOf } from "@/tests/bench/support/measure";
import { heading, reportRates } from "@/tests/bench/support/report";
import { sdkFile } from "@/tests/support/built";

export default async function run() {
  // Node 20 crashes when it deoptimises an inlined call into Cedar's wasm.
  setFlagsFromString("--no-turbo-inline-js-wasm-calls");
  const { compilePolicy } = await import(sdkFile);
  for (const size of [100, 1_000, 10_000]) {
    heading(`Decisions in process, ${size.toLocaleString("en")} grants`);
    const grants = grantsOf(size);
    const calls = callsOn(grants, 30_000);
    const policies = new Map(policiesOf(grants).map((document) => [document.agent, compilePolicy(document)]));
    const peers = {
      "OPA (wasm)": await opaInProcess(grants),
      casbin: await casbin(grants),
      "Microsoft agent governance": agentGovernance(grants),
      Cedar: cedarWasm(grants),
    };
    const deciders = {
      Gatehouse: (call) => policies.get(call.agent).decide(call).tier,
      ...peers,
      "CASL (no schema; not a target)": casl(grants),
    };

    const contenders = Object.entries(deciders).map(([name, decide]) => {
      const round = () => {
        for (const call of calls) {
          if (decide(call) !== call.tier) throw new Error(`${name} gave ${decide(call)} for ${JSON.stringify(call)}`);
        }
        return calls.length;
      };
      return [name, () => rateOf(round)];
    });
    reportRates(await alternate(Object.fromEntries(contenders)), "/s", Object.keys(peers), 2);
  }
}
