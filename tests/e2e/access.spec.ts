import { createClient } from "@/lib/client";
import { SESSION_COOKIE } from "@/lib/contracts/session";
import { ADMIN_EMAIL, expect, expectAccessible, PASSWORD, test } from "./support/fixtures";

async function signIn(page, email, password = PASSWORD) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
}

const shownOnce = (page) => page.getByRole("dialog").locator("pre").textContent();

for (const hostname of ["localhost", "127.0.0.1"]) {
  test(`on ${hostname}, signing in returns to the address, and signing out ends the session`, async ({
    server,
    admin,
    page,
  }) => {
    const { email } = await admin("GET /api/v1/me");
    const address = Object.assign(new URL("/settings/people?from=link", server.url), { hostname }).href;
    await page.goto(address);
    await signIn(page, email, "not the password");
    await expect(page.getByRole("main").getByRole("alert")).toContainText(/password/i);
    await signIn(page, email);
    await expect(page).toHaveURL(address);

    const cookie = (await page.context().cookies()).find(({ name }) => name === SESSION_COOKIE);
    expect(cookie).toMatchObject({ httpOnly: true, sameSite: "Lax" });
    await page.getByRole("button", { name: "Account menu" }).click();
    await page.getByRole("button", { name: "Sign out" }).click();
    await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
    const replayed = await fetch(`${server.url}/api/v1/me`, { headers: { cookie: `${cookie.name}=${cookie.value}` } });
    expect(replayed.status).toBe(401);
  });
}

test("an invited approver joins by phone, and their open page follows a change of role and removal", async ({
  signedIn,
  openPage,
}) => {
  const desk = await signedIn("admin");
  await desk.goto("/settings/people");
  await desk.getByRole("button", { name: "Invite" }).click();
  await desk.getByLabel("Name", { exact: true }).fill("On call");
  await desk.getByLabel("Email").fill("on-call@example.com");
  await expectAccessible(desk);
  await desk.getByRole("button", { name: "Create invitation" }).click();
  const link = await shownOnce(desk);
  await desk.getByRole("button", { name: "Done" }).click();
  await expect(desk.getByRole("button", { name: "Invite" })).toBeFocused();

  const phone = await openPage({ screen: "phone" });
  await phone.goto(link);
  await phone.getByLabel("Password").fill(PASSWORD);
  await phone.getByRole("button", { name: "Join" }).tap();
  await expect(phone).toHaveURL(/\/inbox$/);
  await phone.goto(new URL("/settings/people", link).href);
  await expect(phone.getByText("You don't have access to this page")).toBeVisible();
  await expect(phone.getByRole("link", { name: "Agents" })).toBeHidden();

  await desk.getByRole("button", { name: "Actions for On call" }).click();
  await desk.getByRole("menuitem", { name: "Change roles" }).click();
  await desk.getByRole("checkbox", { name: /^Admin/ }).check();
  await desk.getByRole("button", { name: "Save" }).click();
  await expect(desk.getByRole("button", { name: "Actions for On call" })).toBeFocused();
  await expect(phone.getByRole("table", { name: "People" })).toContainText(ADMIN_EMAIL);
  await expectAccessible(phone);

  await desk.getByRole("button", { name: "Actions for On call" }).click();
  await desk.getByRole("menuitem", { name: "Remove" }).click();
  await desk.getByRole("button", { name: "Remove" }).click();
  await expect(phone.getByRole("heading", { name: "Sign in" })).toBeVisible();
});

test("a runtime's key is shown once, works, and stops when revoked", async ({ server, admin, signedIn }) => {
  await admin("POST /api/v1/policies", { body: { source: "agent: support\ntools: {}" } });
  const page = await signedIn("admin");
  await page.goto("/settings/keys");
  await page.getByRole("button", { name: "New key" }).click();
  await page.getByLabel("Name").fill("Workers");
  await page.getByRole("button", { name: "Create key" }).click();
  await expect(page.getByRole("group", { name: "Agents" })).toContainText("Must name at least one agent");
  await page.getByRole("checkbox", { name: "support" }).check();
  await page.getByRole("button", { name: "Create key" }).click();
  const key = await shownOnce(page);
  await page.getByRole("button", { name: "Done" }).click();
  await expect(page.locator("body")).not.toContainText(key);

  const runtime = createClient({ url: server.url, key });
  expect(await runtime("GET /api/v1/bundle")).toHaveProperty("head");
  await page.getByRole("button", { name: "Revoke Workers" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByRole("row", { name: "Workers" })).toContainText("Revoked");
  await expect(runtime("GET /api/v1/bundle")).rejects.toMatchObject({ code: "key_revoked" });
});

test("among many agents and keys, one is found by searching", async ({ admin, signedIn }) => {
  const agents = Array.from({ length: 22 }, (_, n) => `fleet-${n}`);
  await Promise.all(agents.map((agent) => admin("POST /api/v1/policies", { body: { source: `agent: ${agent}` } })));
  for (const name of agents) await admin("POST /api/v1/keys", { body: { name, agents: [name] } });
  const page = await signedIn("admin");
  await page.goto("/settings/keys");
  const rows = page.getByRole("table", { name: "Runtime keys" }).locator("tbody tr");
  await expect(rows).toHaveCount(20);
  await page.getByLabel("Search runtime keys").fill("FLEET-0");
  await expect(rows).toHaveText([/fleet-0/]);

  await page.getByRole("button", { name: "New key" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Both ends");
  for (const name of ["fleet-21", "fleet-0"]) {
    await page.getByLabel("Search agents").fill(name);
    await page.getByRole("checkbox", { name }).check();
  }
  await page.getByRole("button", { name: "Create key" }).click();
  await page.getByRole("button", { name: "Done" }).click();
  await expect(rows.first()).toContainText("fleet-0, fleet-21 in production");
});

test("a person makes a token and changes their password", async ({ server, signedIn }) => {
  const page = await signedIn("auditor", { permissions: ["clipboard-read", "clipboard-write"] });
  await page.goto("/settings");
  await page.getByRole("button", { name: "New token" }).click();
  await page.getByLabel("Name").fill("Exports");
  await page.getByRole("button", { name: "Create token" }).click();
  await page.getByRole("button", { name: "Copy token" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  const script = createClient({ url: server.url, key: await page.evaluate(() => navigator.clipboard.readText()) });
  expect(await script("GET /api/v1/me")).toMatchObject({ email: "auditor@example.com" });
  await page.getByRole("button", { name: "Done" }).click();

  await page.getByRole("button", { name: "Change password" }).click();
  await page.getByLabel("Current password").fill("not the password");
  await page.getByLabel("New password").fill("another long password");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toBeVisible();
  await page.getByLabel("Current password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await expect(page.getByText("Your password is changed.")).toBeVisible();
  const body = { email: "auditor@example.com", password: "another long password" };
  expect(await createClient({ url: server.url })("POST /api/v1/sessions", { body })).toHaveProperty("sid");
});

test("the palette and a pasted request id lead to their pages, and the theme is kept", async ({ signedIn }) => {
  const page = await signedIn("admin", { permissions: ["clipboard-read", "clipboard-write"] });
  await page.goto("/");
  await page.getByRole("button", { name: "Account menu" }).click();
  await page.getByRole("radio", { name: "Dark" }).check();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");

  await expect(page.getByRole("button", { name: "Search" })).toBeVisible();
  await page.getByRole("button", { name: "Search" }).press("Enter");
  await page.getByRole("combobox").press("Escape");
  await expect(page.getByRole("button", { name: "Search" })).toBeFocused();
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("peop");
  await expect(page.getByRole("option", { name: "People", selected: true })).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("table", { name: "People" })).toBeVisible();

  await page.evaluate(() => navigator.clipboard.writeText(" req_42\n"));
  await page.keyboard.press("Control+v");
  await expect(page).toHaveURL(/\/requests\/req_42$/);
});

test("every page carries a fresh nonce, and allows no other script", async ({ server }) => {
  const answers = await Promise.all(["/sign-in", "/no-such-page"].map((path) => fetch(server.url + path)));
  expect(answers.map(({ status }) => status)).toEqual([200, 404]);
  const nonces = new Set();
  for (const answer of answers) {
    const [, nonce] = /script-src 'nonce-([^']+)' 'strict-dynamic';/.exec(
      answer.headers.get("content-security-policy"),
    );
    nonces.add(nonce);
    for (const tag of (await answer.text()).match(/<script[^>]*>/g)) expect(tag).toContain(`nonce="${nonce}"`);
    expect(answer.headers.get("x-frame-options")).toBe("DENY");
  }
  expect(nonces.size).toBe(2);
});
