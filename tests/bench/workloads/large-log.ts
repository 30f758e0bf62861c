import { execFile, execFileSync } from "node:child_process";
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { DAY_MS } from "@/lib/ledger/months";
import { measureDashboard, rolledUp } from "@/tests/bench/audit/dashboard";
import { AGENTS, TOOLS } from "@/tests/bench/audit/events";
import { poolOf, seedLog } from "@/tests/bench/audit/store";
import { millisecondsOf, percentile, timesOf } from "@/tests/bench/support/measure";
import { scratchFolder, startGatehouse } from "@/tests/bench/support/programs";
import { seeded } from "@/tests/bench/support/random";
import { heading, report } from "@/tests/bench/support/report";
import { cliFile } from "@/tests/support/built";
import { shopPolicy } from "@/tests/support/policies";

/** A multiple of 5,000. The log and its export take about 2.7 GB of disk for each million. */
const EVENTS = Number(process.env.BENCH_EVENTS ?? 5_000_000);
const random = seeded("audit reads");
const daysAgo = (days) => new Date(Date.now() - days * DAY_MS).toISOString();

const SEARCHES = {
  "no filter": () => ({}),
  agent: () => ({ agent: random.pick(AGENTS) }),
  "agent, tool and outcome": () => ({ agent: random.pick(AGENTS), tool: random.pick(TOOLS), outcome: "deny" }),
  user: () => ({ user: `user-${random.below(5000)}` }),
  "tenant and tier": () => ({ tenant: `tenant-${random.below(200)}`, tier: "deny" }),
  "a past week": () => ({ from: daysAgo(40), to: daysAgo(33 + random.next()) }),
  "common text": () => ({ text: "damaged" }),
  "text that is nowhere": () => ({ text: "no such words" }),
};

export async function measureReads({ admin }, requestIds) {
  const timelines = await timesOf(200, () =>
    admin("GET /api/v1/requests/{request_id}", { params: { request_id: random.pick(requestIds) } }),
  );
  report("a timeline of 20 events, p95", percentile(timelines, 0.95), "ms", { atMost: 20 });
  for (const [name, filter] of Object.entries(SEARCHES)) {
    const times = await timesOf(40, () => admin("GET /api/v1/events", { query: filter() }));
    report(`a search page, p95: ${name}`, percentile(times, 0.95), "ms", { atMost: 100 });
  }
}

export async function measureExport({ admin, child }) {
  const file = join(scratchFolder(), "log.jsonl");
  const resident = () => Number(execFileSync("ps", ["-o", "rss=", "-p", String(child.pid)])) / 1000;
  const samples = [resident()];
  const sampler = setInterval(() => samples.push(resident()), 500);
  const exporting = await millisecondsOf(async () => {
    await pipeline((await admin.raw("GET /api/v1/audit/export")).body, createWriteStream(file));
  }).finally(() => clearInterval(sampler));
  report("the whole log, checked and exported", (EVENTS * 1000) / exporting, "events/s");
  report("the server's resident memory meanwhile", samples, "MB");

  const verify = [...["--max-old-space-size=32", cliFile], "verify", file];
  const verifying = await millisecondsOf(() => promisify(execFile)(process.execPath, verify));
  report("gatehouse verify, held to a heap of 32 MB", (EVENTS * 1000) / verifying, "events/s");
}

export default async function run() {
  heading(`Reading a log of ${EVENTS.toLocaleString("en")} events`);
  const server = await startGatehouse();
  const pool = poolOf(server);
  for (const agent of AGENTS) await server.publish(shopPolicy(agent, { breaker: "off" }));
  const requestIds = await seedLog(pool, EVENTS);
  const { months } = await server.admin("GET /api/v1/audit/status");
  report("disk for an event, with its indexes", months.reduce((sum, { bytes }) => sum + bytes, 0) / EVENTS, "bytes");
  await rolledUp(pool);
  await measureReads(server, requestIds);
  await measureDashboard(server, pool, EVENTS);
  await measureExport(server);
}
