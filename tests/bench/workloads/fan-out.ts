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

/** The SDK's own bundle sync and reports, on connections of their own. */
async function startRuntime({ url, key, id, signal, round }) {
  const transport = openTransport({ url, key });
  const raw = async (...request) => {
    const response = await transport.api.raw(...request);
    if (response.status === 200) await round.onArrival?.();
    return response;
  };
  const onChange = () => {
    round.onApplied?.();
    presence.report();
  };
  const source = new BundleSource({
    api: { raw },
    key: identityOf(key),
    barredFolders: [],
    warn: console.warn,
    onChange,
  });
  const presence = new Presence(transport.background, { id, name: id, kind: "sdk" }, source);
  await source.refresh();
  source.follow(signal);
  afterwards(() => {
    presence.stop();
    transport.close();
  });
}

/** Collects a time for each runtime. `all` resolves at the last. */
function stopwatch(start) {
  const times = [];
  let finish;
  const all = new Promise((resolve) => {
    finish = resolve;
  });
  const mark = () => {
    if (times.push(performance.now() - start) === RUNTIMES) finish();
    return all;
  };
  return { times, all, mark };
}

/**
 * Real runtimes verify a bundle side by side, and these share one thread. So each waits until all have their answer, and
 * its time is its answer's arrival plus an even share of the work that follows.
 */
export default async function run() {
  heading(`From the request for a change until it is in force in each of ${RUNTIMES} runtimes`);
  const { url, admin, publish, runtimeKey } = await startGatehouse();
  await publish(shopPolicy("shop"));
  const keys = await Promise.all(Array.from({ length: KEYS }, () => runtimeKey(["shop"])));
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const round = { number: 0 };
  for (let index = 0; index < RUNTIMES; index++) {
    await startRuntime({ url, key: keys[index % KEYS].key, id: `runtime-${index}`, signal: stopping.signal, round });
  }
  afterwards(() => stopping.abort());

  const timed = (change) => async () => {
    // Every runtime must be back in its long poll.
    await sleep(3000);
    const start = performance.now();
    const [arrived, applied] = [stopwatch(start), stopwatch(start)];
    Object.assign(round, { onArrival: arrived.mark, onApplied: applied.mark });
    await Promise.all([change(++round.number), applied.all]);
    const last = applied.times.at(-1);
    return { p99: percentile(arrived.times, 0.99) + (last - arrived.times.at(-1)) / RUNTIMES, last };
  };
  const figures = await alternate({
    "a breaker change": timed((number) =>
      admin("PUT /api/v1/controls", { body: { scope: { agent: "shop", user: `user-${number}` }, level: 3 } }),
    ),
    "a publish": timed((number) => publish(shopPolicy("shop", { description: `Round ${number}` }))),
  });
  for (const [name, passes] of Object.entries(figures)) {
    report(
      `${name}, p99`,
      passes.map(({ p99 }) => p99),
      "ms",
      { atMost: 500 },
    );
    report(
      "  until one thread has verified it for them all",
      passes.map(({ last }) => last),
      "ms",
    );
  }
}
