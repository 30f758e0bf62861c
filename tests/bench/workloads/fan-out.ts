import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { BundleSource } from "@/lib/runtime/bundle/source";
import { identityOf } from "@/lib/runtime/bundle/verify";
import { Presence } from "@/lib/runtime/presence";
import { openTransport } from "@/lib/runtime/transport";
import { alternate, percentile } from "@/tests/bench/support/measure";
import { afterwards, startGatehouse } from "@/tests/bench/support/programs";
import { heading, report } from "@/tests/bench/support/report";
import { shopPolicy } from "@/tests/support/policies";

const RUNTIMES = 1000;
const KEYS = 50;

/** The SDK's own bundle sync and reports, each on its own connections. All run in this process, so they take turns. */
async function startRuntime(url, key, id, signal, onChange) {
  const transport = openTransport({ url, key });
  const api = transport.background;
  const source = new BundleSource({
    api: transport.api,
    key: identityOf(key),
    barredFolders: [],
    warn: console.warn,
    onChange() {
      onChange();
      presence.report();
    },
  });
  const presence = new Presence(api, { id, name: id, kind: "sdk" }, source);
  await source.refresh();
  source.follow(signal);
  afterwards(() => {
    presence.stop();
    transport.close();
  });
}

export default async function run() {
  heading(`From the request for a change until it is verified and in force in each of ${RUNTIMES} runtimes`);
  const { url, admin, publish, runtimeKey } = await startGatehouse();
  await publish(shopPolicy("shop"));
  const keys = await Promise.all(Array.from({ length: KEYS }, () => runtimeKey(["shop"])));
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  let onChange = () => {};
  for (let index = 0; index < RUNTIMES; index++) {
    await startRuntime(url, keys[index % KEYS].key, `runtime-${index}`, stopping.signal, () => onChange());
  }
  afterwards(() => stopping.abort());

  let round = 0;
  const p99Of = (change) => async () => {
    // Every runtime must be back in its long poll.
    await sleep(2000);
    const times = [];
    const start = performance.now();
    const reached = new Promise((resolve) => {
      onChange = () => times.push(performance.now() - start) === RUNTIMES && resolve();
    });
    await Promise.all([change(++round), reached]);
    return percentile(times, 0.99);
  };
  const figures = await alternate({
    "a breaker change": p99Of((round) =>
      admin("PUT /api/v1/controls", { body: { scope: { agent: "shop", user: `user-${round}` }, level: 3 } }),
    ),
    "a publish": p99Of((round) => publish(shopPolicy("shop", { description: `Round ${round}` }))),
  });
  for (const [name, times] of Object.entries(figures)) report(`${name}, p99`, times, "ms", { atMost: 500 });
}
