import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { fillInstallation, SCALES } from "@/tests/bench/routes/installation";
import { millisecondsOf, PASSES, percentile } from "@/tests/bench/support/measure";
import { cleanUp, startGatehouse } from "@/tests/bench/support/programs";
import { heading, report } from "@/tests/bench/support/report";
import { SAMPLE_REQUESTS } from "@/tests/support/sample-requests";
import { isAsExpected, sendRequest } from "@/tests/support/send-request";

const ROUTES = Object.keys(SAMPLE_REQUESTS).filter((route) => new RegExp(process.env.BENCH_ROUTES ?? "").test(route));
const LISTED_FROM_MS = 50;

/** The longest that another caller had to wait while `work` ran. */
async function stallDuring(scene, work) {
  let isDone = false;
  let longest = 0;
  const asking = (async () => {
    for (; !isDone; await sleep(5)) {
      longest = Math.max(longest, await millisecondsOf(() => sendRequest(scene, "GET /healthz", {})));
    }
  })();
  await work().finally(() => (isDone = true));
  await asking;
  return longest;
}

export async function measureRoute(scene, route) {
  const times = [];
  let stall = 0;
  for (let pass = 0; pass < PASSES; pass++) {
    const request = await SAMPLE_REQUESTS[route](scene);
    const send = async () => {
      const answer = await sendRequest(scene, route, request);
      if (!isAsExpected(request, answer))
        throw new Error(`${route} answered ${answer.status}: ${answer.text.slice(0, 300)}`);
    };
    stall = Math.max(stall, await stallDuring(scene, async () => times.push(await millisecondsOf(send))));
  }
  return { times, stall };
}

export default async function run() {
  for (const scale of SCALES) {
    heading(`Every route, at ${scale} times the usual size. Those under ${LISTED_FROM_MS} ms are only counted`);
    const server = await startGatehouse({ pages: true });
    await fetch(`${server.url}/sign-in`);
    const scene = await fillInstallation(server, scale);
    const medians = [];
    for (const route of ROUTES) {
      const { times, stall } = await measureRoute(scene, route);
      medians.push(percentile(times, 0.5));
      if (Math.max(...times) >= LISTED_FROM_MS) report(route, times, `ms, others wait ${Math.round(stall)}`);
    }
    report(`The ${ROUTES.length} routes' medians`, medians, "ms");
    report(`Routes under ${LISTED_FROM_MS} ms`, medians.filter((time) => time < LISTED_FROM_MS).length);
    report(
      "Resident at the end",
      Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.child.pid)])) / 1024,
      "MB",
    );
    await cleanUp();
  }
}
