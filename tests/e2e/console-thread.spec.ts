import { expect, test } from "./support/fixtures";

// Ends whichever thread draws pages, when it is asked for this address.
const SABOTAGE = `
  import { subscribe } from "node:diagnostics_channel";
  import { isMainThread } from "node:worker_threads";
  if (!isMainThread) subscribe("http.server.request.start", ({ request }) => request.url === "/fail" && process.exit(1));`;
test.use({ serverEnv: { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(SABOTAGE)}` } });

test("the API outlives a console that fails, and the console comes back", async ({ server }) => {
  const statusOf = async (path) => (await fetch(server.url + path)).status;
  expect(await statusOf("/fail")).toBe(503);
  expect(await statusOf("/readyz")).toBe(200);
  await expect.poll(() => statusOf("/sign-in")).toBe(200);
  expect(server.output()).toContain("A page failed");
});

test("scripts come compressed and are kept by the browser, and nothing beside them is served", async ({ server }) => {
  const [script] = /\/_next\/static\/[^"]+\.js/.exec(await (await fetch(`${server.url}/sign-in`)).text());
  const texts = new Set();
  for (const encoding of ["br", "gzip", null]) {
    const answer = await fetch(server.url + script, { headers: { "accept-encoding": encoding ?? "identity" } });
    expect(answer.headers.get("content-encoding")).toBe(encoding);
    expect(answer.headers.get("content-type")).toContain("javascript");
    expect(answer.headers.get("cache-control")).toContain("immutable");
    texts.add(await answer.text());
  }
  expect(texts.size).toBe(1);
  for (const path of ["gone.js", "..%2fBUILD_ID"]) {
    const answer = await fetch(`${server.url}/_next/static/${path}`);
    expect([answer.status, answer.headers.get("cache-control")]).toEqual([404, null]);
  }
  expect(server.output()).not.toContain("next.config");
});

test("a page takes no larger body than the API does", async ({ server }) => {
  const answer = await fetch(`${server.url}/api/auth/callback/credentials`, {
    method: "POST",
    body: "a".repeat(1_000_001),
  });
  expect([answer.status, (await answer.json()).detail]).toEqual([413, expect.stringContaining("limit of 1 MB")]);
});
