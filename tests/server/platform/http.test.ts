import { expect, test } from "vitest";
import { endpoints } from "@/lib/contracts";
import { features } from "@/lib/server/control-plane";
import { ADMIN_KEY, useApi } from "@/tests/support/api";
import { shopPolicy } from "@/tests/support/policies";

const api = useApi();

async function send(path, body, key = ADMIN_KEY) {
  const headers = { authorization: `Bearer ${key}` };
  const response = await fetch(api.url + path, { method: "POST", headers, body, duplex: "half" });
  return { status: response.status, type: response.headers.get("content-type"), body: await response.json() };
}

test("every contract has exactly one handler and is in the OpenAPI document", async () => {
  const names = Object.keys(endpoints).sort();
  expect(features.flatMap((feature) => feature.routes.map((route) => route.name)).sort()).toEqual(names);
  const { paths } = await api.anonymous("GET /api/v1/openapi.json");
  const documented = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(documented.sort()).toEqual(names);
});

test.each([
  ["nothing", "", 400, /empty/],
  ["broken JSON", '{"name": ', 400, /not JSON/],
  ["bytes that are not UTF-8", Buffer.from([0x22, 0xff, 0x22]), 400, /UTF-8/],
  ["a list", "[]", 400, /expected object/],
  ["a missing field", '{"name":"a"}', 400, /agents: is required/],
  ["a misspelt field", '{"name":"a","agents":["a"],"enviroment":"demo"}', 400, /enviroment/],
  ["NUL in a name", '{"name":"a\\u0000","agents":["a"]}', 400, /name: must not hold NUL/],
  ["an unknown environment", '{"name":"a","agents":["a"],"environment":"prod"}', 422, /production/],
  ["too much", JSON.stringify({ name: "a".repeat(1_100_000) }), 413, /1 MB/],
])("a body of %s is refused with its cause", async (_, body, status, cause) => {
  const answer = await send("/api/v1/keys", body);
  expect(answer).toMatchObject({ status, type: "application/problem+json" });
  expect(answer.body.detail).toMatch(cause);
});

test("a body of unstated length is refused at the limit too", async () => {
  const body = new Blob([Buffer.alloc(1_100_000, " ")]).stream();
  expect((await send("/api/v1/keys", body)).status).toBe(413);
});

test("a byte-order mark changes nothing", async () => {
  expect((await send("/api/v1/keys", '\uFEFF{"name":"a","agents":["a"]}')).status).toBe(201);
});

test.each([
  ["very deep", `{"order":${"[".repeat(100_000)}${"]".repeat(100_000)}}`, "deny"],
  ["not an object", "7", "deny"],
  ["NUL and half a surrogate pair", '{"order":"a\\u0000\\ud800"}', "allow"],
])("arguments that are %s get a decision", async (_, args, outcome) => {
  await api.publish(shopPolicy("odd"));
  const { key } = await api.runtimeKey(["odd"]);
  const answer = await send(
    "/api/v1/decide",
    `{"agent":"odd","tool":"get_order","request_id":"r","args":${args}}`,
    key,
  );
  expect(answer).toMatchObject({ status: 200, body: { outcome } });
});

test("an unknown route points to the OpenAPI document", async () => {
  expect(await send("/api/v1/nothing", "{}")).toMatchObject({ status: 404, body: { detail: /openapi/ } });
});

test("the change stream names what was changed", async () => {
  const stream = await api.admin.raw("GET /api/v1/changes");
  await api.publish(shopPolicy("announced"));
  let heard = "";
  for await (const text of stream.body.pipeThrough(new TextDecoderStream())) {
    heard += text;
    if (heard.includes("agents")) break;
  }
  expect(heard).toContain("data: agents\n\n");
});
