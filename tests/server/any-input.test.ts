import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { endpoints } from "@/lib/contracts";
import { bodyLimits } from "@/lib/contracts/endpoint";
import { actors } from "@/tests/support/actors";
import { ADMIN_KEY } from "@/tests/support/api";
import { build } from "@/tests/support/built";
import { createDatabase } from "@/tests/support/database";
import { SAMPLE_REQUESTS } from "@/tests/support/sample-requests";
import { openScene } from "@/tests/support/sample-scene";
import { isAsExpected, sendRequest } from "@/tests/support/send-request";
import { startServer } from "@/tests/support/server-process";
import { mangled, mangling, SEED } from "./odd-values";

const RUNS = Number(process.env.FUZZ_RUNS ?? 6);
/** Where notices go. A mangled one could name somebody's machine. */
const ADDRESSES = ["url", "endpoint"];
const routes = Object.keys(SAMPLE_REQUESTS);
let database, server, scene;

beforeAll(async () => {
  await build("package");
  database = await createDatabase();
  const env = { DATABASE_URL: database.url, GATEHOUSE_ADMIN_KEY: ADMIN_KEY, NODE_OPTIONS: "--max-old-space-size=256" };
  server = await startServer({ env, pages: false });
  scene = await openScene({ ...actors(server.url, ADMIN_KEY), url: server.url, adminKey: ADMIN_KEY });
}, 180_000);

afterAll(async () => {
  await server?.stop();
  await database?.drop();
});

test("every route's sample is answered as its contract says", async () => {
  const unsampled = Object.keys(endpoints).filter((route) => !routes.includes(route));
  expect(unsampled).toEqual(["POST /api/v1/samples", "POST /api/v1/samples/rogue"]);
  for (const route of routes) {
    const request = await SAMPLE_REQUESTS[route](scene);
    const answer = await sendRequest(scene, route, request);
    expect.soft(isAsExpected(request, answer), `${route}: ${answer.text.slice(0, 300)}`).toBe(true);
    const { response } = endpoints[route];
    if (response && answer.status < 300)
      expect.soft(response.safeParse(JSON.parse(answer.text)).error, route).toBeUndefined();
  }
});

test("a body past a limit is refused, and one of tiny values just within it gets a short answer", async () => {
  for (const route of routes.filter((route) => endpoints[route].body ?? endpoints[route].rawBody)) {
    const { bytes, values, depth } = bodyLimits(endpoints[route]);
    const params = { id: crypto.randomUUID(), request_id: "1", name: "staging", ...scene.place };
    if (route.includes("/hits/")) params.id = scene.task.hit;
    const send = (text) => sendRequest(scene, route, { params, body: Buffer.from(text) });
    const list = (length) => `{"roles":[${"0,".repeat(length - 1)}0]}`;

    const excesses = [list(values), ...(depth < Infinity ? ["[".repeat(depth + 1)] : [])];
    if (bytes <= 1_000_000) excesses.push(" ".repeat(bytes + 1));
    for (const excess of excesses) expect.soft((await send(excess)).status, route).toBe(413);
    const { status, text } = await send(list(values - 1));
    expect.soft(status !== 413 && status < 500 && text.length < 5000, `${route}: ${status}`).toBe(true);
  }
});

test("no mangled request makes a route or a background task fail", { timeout: 30_000 * RUNS }, async () => {
  for (const [index, route] of routes.entries()) {
    const { params, query, body, rawBody } = endpoints[route];
    if (!(params ?? query ?? body ?? rawBody)) continue;
    let sample;
    for (const change of fc.sample(mangling, { seed: SEED * 1000 + index, numRuns: RUNS, unbiased: true })) {
      sample ??= await SAMPLE_REQUESTS[route](scene);
      const { key, status: _, ...inputs } = sample;
      const request = mangled(inputs, change, ADDRESSES);
      const { status } = await sendRequest(scene, route, { ...request, key });
      expect.soft(status, `${route} ${JSON.stringify(request).slice(0, 700)}`).toBeLessThan(500);
      if (status !== 400) sample = undefined;
    }
  }
  await expect
    .poll(async () => (await sendRequest(scene, "GET /metrics", {})).text)
    .toContain("rollup_lag_seconds 0\n");
  expect(
    server
      .output()
      .split("\n")
      .filter((line) => /"level":"(warn|error)"/.test(line)),
  ).toEqual([]);
});
