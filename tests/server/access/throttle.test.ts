import ipaddr from "ipaddr.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { clientOf } from "@/lib/server/access/client-address";
import { passwordMatches } from "@/lib/server/access/passwords";
import { withPages } from "@/lib/server/platform/http/with-pages";
import { listen } from "@/lib/server/platform/startup/http-server";
import { PASSWORD } from "@/tests/support/actors";
import { useApi } from "@/tests/support/api";

// The counting is under test here, and hundreds of real hashes would take a minute.
vi.mock("@/lib/server/access/passwords", () => ({
  hashPassword: async (password) => password,
  passwordMatches: vi.fn(async (password, stored) => password === stored),
}));

const api = useApi();
const statusOf = (call) => call.then(() => 200).catch((error) => error.status);
const signIn = (from, email, password = "a guess") =>
  statusOf(api.anonymous("POST /api/v1/sessions", { body: { email, password }, headers: { "x-forwarded-for": from } }));
const admitted = async (count, guess) =>
  (await Promise.all(Array.from({ length: count }, (_, n) => guess(n)))).filter((status) => status !== 429).length;

test("one client can neither try many accounts nor keep an owner out", async () => {
  const { email } = await api.person(["auditor"]);
  expect(await admitted(60, () => signIn("192.0.2.1", email))).toBe(10);
  expect(await signIn("192.0.2.2", email, PASSWORD)).toBe(200);
  expect(await admitted(60, (n) => signIn(`2001:db8::${n}`, `person-${n}@example.com`))).toBe(50);
});

test("many clients get few guesses at one account, whose owner still gets in from where they did before", async () => {
  const { email } = await api.person(["auditor"]);
  await signIn("192.0.2.3", email, PASSWORD);
  expect(await admitted(60, (n) => signIn(`198.51.100.${n}`, email))).toBe(50);
  expect(await signIn("192.0.2.3", email, PASSWORD)).toBe(200);
});

test("a stolen session can't guess the password by adding a passkey", async () => {
  const { client } = await api.person(["approver"]);
  const guess = () => statusOf(client("POST /api/v1/me/passkeys/options", { body: { password: "a guess" } }));
  expect(await admitted(12, guess)).toBe(10);
});

test("a password that is changed while it is being checked starts no session", async () => {
  const { email, client } = await api.person(["auditor"]);
  passwordMatches.mockImplementationOnce(async () => {
    await client("POST /api/v1/me/password", { body: { current_password: PASSWORD, password: "a new long password" } });
    return true;
  });
  expect(await signIn("192.0.2.4", email, PASSWORD)).toBe(401);
});

test("one client gets 3,000 pages a minute, and its scripts besides", async () => {
  const pages = async (_request, response) => response.end();
  const { localUrl, serve, close } = await listen("127.0.0.1", 0);
  onTestFinished(close);
  serve(withPages(api.services, undefined, pages));
  const open = async (path, from = "192.0.2.5") =>
    (await fetch(localUrl + path, { headers: { "x-forwarded-for": from } })).status;
  let served = 0;
  for (let round = 0; round < 61; round++) served += await admitted(50, () => open("/sign-in"));
  expect([served, await open("/_next/static/a.js"), await open("/sign-in", "192.0.2.6")]).toEqual([3000, 200, 200]);
});

test.each([
  ["203.0.113.9", "192.0.2.1", "203.0.113.9"],
  ["::ffff:127.0.0.1", "192.0.2.1, 192.0.2.2", "192.0.2.2"],
  ["10.0.0.7", "192.0.2.1, 192.0.2.2,10.0.0.8", "192.0.2.2"],
  ["172.16.0.1", "192.0.2.1", "192.0.2.1"],
  ["10.0.0.7", "192.0.2.1, unknown", "10.0.0.7"],
])("from %s, forwarded for %s, the client is %s", (remoteAddress, forwarded, client) => {
  const request = { socket: { remoteAddress, localAddress: "172.16.0.1" }, headers: { "x-forwarded-for": forwarded } };
  expect(clientOf(request, [ipaddr.parseCIDR("10.0.0.0/24")])).toBe(client);
});
