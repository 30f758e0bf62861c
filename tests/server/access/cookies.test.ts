import { encode } from "next-auth/jwt";
import { expect, test } from "vitest";
import { SESSION_COOKIE } from "@/lib/contracts/session";
import { sessionSecret } from "@/lib/server/access/session-cookie";
import { useApi } from "@/tests/support/api";

const api = useApi();

test("a cookie changes nothing unless the request comes from the console's own pages", async () => {
  const { sid } = await api.person(["auditor"]);
  const statusWith = async (headers, secret = sessionSecret(api.services.secret)) => {
    const cookie = `other=1; ${SESSION_COOKIE}=${await encode({ token: { sid }, secret })}`;
    const request = { method: "POST", body: '{"name":"token"}', headers: { cookie, ...headers } };
    return (await fetch(`${api.url}/api/v1/me/tokens`, request)).status;
  };

  expect(await statusWith({ "sec-fetch-site": "same-origin" })).toBe(201);
  expect(await statusWith({ origin: api.url })).toBe(201);
  expect(await statusWith({ "sec-fetch-site": "same-site", origin: api.url })).toBe(403);
  expect(await statusWith({ "sec-fetch-site": "cross-site" })).toBe(403);
  expect(await statusWith({ origin: "https://elsewhere.example" })).toBe(403);
  expect(await statusWith({})).toBe(403);
  expect(await statusWith({ origin: api.url }, "another secret")).toBe(401);
});

test("a browser gets a long answer compressed, if it asks", async () => {
  for (let n = 0; n < 30; n++) await api.runtimeKey([`agent-${n}`]);
  const { sid } = await api.person(["admin"]);
  const cookie = `${SESSION_COOKIE}=${await encode({ token: { sid }, secret: sessionSecret(api.services.secret) })}`;
  const read = async (accepted) => {
    const answer = await fetch(`${api.url}/api/v1/keys`, { headers: { cookie, "accept-encoding": accepted } });
    return [answer.headers.get("content-encoding"), (await answer.json()).items.length];
  };
  expect(await read("br, gzip;q=0.5")).toEqual(["gzip", 30]);
  expect(await read("gzip;q=0, br")).toEqual([null, 30]);
  expect(await read("identity")).toEqual([null, 30]);
});
