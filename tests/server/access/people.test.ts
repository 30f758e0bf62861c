import { expect, test } from "vitest";
import { createClient } from "@/lib/client";
import { issueRecoveryLink } from "@/lib/server/access/recover";
import { PASSWORD, refusalOf } from "@/tests/support/actors";
import { startApi, useApi } from "@/tests/support/api";

const api = useApi();
const tokenIn = (link) => new URL(link).hash.slice(1);
const signIn = (client, email, password) => client("POST /api/v1/sessions", { body: { email, password } });

test("the set-up link creates one admin, once, who then can't be locked out", async () => {
  const token = tokenIn(await api.plane.setupLink());
  const setUp = (email, more) =>
    api.anonymous("POST /api/v1/setup", { body: { token, name: "Admin", email, password: PASSWORD, ...more } });

  expect((await refusalOf(setUp("guess@example.com", { token: "guess" }))).status).toBe(403);
  const outcomes = await Promise.allSettled([setUp("first@example.com"), setUp("second@example.com")]);
  const created = outcomes.filter(({ status }) => status === "fulfilled");
  expect(created).toHaveLength(1);
  expect(await api.plane.setupLink()).toBeUndefined();

  const params = { id: created[0].value.id };
  const demote = api.admin("PATCH /api/v1/people/{id}", { params, body: { roles: ["auditor"] } });
  expect((await refusalOf(demote)).message).toMatch(/No other admin/);
  expect((await refusalOf(api.admin("DELETE /api/v1/people/{id}", { params }))).message).toMatch(/No other admin/);
});

test("an invitation works once, and a renewed one replaces it", async () => {
  const body = { name: "Invited", email: " Invited@Example.com", roles: ["auditor"] };
  const invite = async () => tokenIn((await api.admin("POST /api/v1/people", { body })).invitation_url);
  const accept = (token) => api.anonymous("POST /api/v1/invitations/accept", { body: { token, password: PASSWORD } });
  const [first, second] = [await invite(), await invite()];

  expect((await refusalOf(accept(first))).status).toBe(403);
  expect(await accept(second)).toMatchObject({ email: "invited@example.com", status: "active" });
  expect((await refusalOf(accept(second))).status).toBe(403);
  expect((await refusalOf(invite())).status).toBe(409);
});

test("taking a role or a person away reaches another replica and an open stream", async ({ onTestFinished }) => {
  const replica = await startApi({ database: api.database });
  onTestFinished(replica.close);
  const { id, sid } = await api.person(["author"]);
  const elsewhere = createClient({ url: replica.url, key: sid });
  const status = () =>
    elsewhere
      .raw("GET /api/v1/agents")
      .catch((error) => error)
      .then((answer) => answer.status);
  const stream = await elsewhere.raw("GET /api/v1/changes");
  expect(await status()).toBe(200);

  await api.admin("PATCH /api/v1/people/{id}", { params: { id }, body: { roles: ["approver"] } });
  await expect.poll(status).toBe(403);
  await api.admin("DELETE /api/v1/people/{id}", { params: { id } });
  expect(await stream.text()).toContain("data: access");
  expect(await status()).toBe(401);
});

test("changing a password ends the other sessions", async () => {
  const { email, client } = await api.person(["auditor"]);
  const other = createClient({ url: api.url, key: (await signIn(api.anonymous, email, PASSWORD)).sid });
  await client("POST /api/v1/me/password", { body: { current_password: PASSWORD, password: "another long password" } });

  expect((await client("GET /api/v1/me")).email).toBe(email);
  expect((await refusalOf(other("GET /api/v1/me"))).status).toBe(401);
  expect((await refusalOf(signIn(api.anonymous, email, PASSWORD))).status).toBe(401);
});

test("guesses sent all at once are throttled, and a recovery link lets the owner back in", async () => {
  const { email } = await api.person(["auditor"]);
  const body = JSON.stringify({ email, password: "a guess" });
  const answers = await Promise.all(
    Array.from({ length: 14 }, () => fetch(`${api.url}/api/v1/sessions`, { method: "POST", body })),
  );
  const throttled = answers.filter(({ status }) => status === 429);
  expect(throttled).toHaveLength(4);
  expect(Number(throttled[0].headers.get("retry-after"))).toBeGreaterThan(200);
  expect((await refusalOf(signIn(api.anonymous, email, PASSWORD))).code).toBe("rate_limited");

  const token = tokenIn(await issueRecoveryLink(api.services, email, false));
  await api.anonymous("POST /api/v1/invitations/accept", { body: { token, password: "a recovered password" } });
  expect((await signIn(api.anonymous, email, "a recovered password")).sid).toMatch(/^gate_ss_/);
});
