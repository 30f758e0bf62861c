import { freePort } from "@/tests/support/free-port";
import { serverCommand, spawnServer } from "@/tests/support/server-process";
import { ADMIN_EMAIL, expect, expectAccessible, test } from "./support/fixtures";
import { startIdentityProvider } from "./support/identity-provider";

let provider;
let settings;
test.beforeAll(async () => {
  const PORT = String(await freePort());
  provider = await startIdentityProvider(`http://localhost:${PORT}`);
  settings = { PORT, ...provider.settings, GATEHOUSE_OIDC_ROLES: "CN=Security,DC=example=author, on call=approver" };
});
test.afterAll(() => provider.stop());
// biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
test.use({ serverEnv: ({}, use) => use(settings) });

async function arriveAs(openPage, claims, address = "/settings/account") {
  provider.signsIn = { sub: claims.email, name: "Employee", email_verified: true, ...claims };
  const page = await openPage({ screen: "phone" });
  await page.goto(address);
  await page.getByRole("button", { name: "Continue with single sign-on" }).click();
  return page;
}

const refusal = (page) => page.getByRole("main").getByRole("alert");

test("groups give roles, follow the provider at each sign-in, and a removed person stays out", async ({
  openPage,
  admin,
}) => {
  const email = "employee@example.com";
  const first = await arriveAs(openPage, { email, groups: ["CN=Security,DC=example", "on call", "chess"] });
  await expect(first).toHaveURL(/\/settings\/account$/);
  await expect(first.getByRole("main")).toContainText(/Policy author.*Approver/);

  const second = await arriveAs(openPage, { email, groups: ["on call"] });
  await expect(second.getByRole("main")).toContainText("Approver");
  await expect(first.getByRole("main")).not.toContainText("Policy author");

  const { id } = (await admin("GET /api/v1/people")).items.find((person) => person.email === email);
  await admin("DELETE /api/v1/people/{id}", { params: { id } });
  await expect(first.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await expect(refusal(await arriveAs(openPage, { email, groups: ["on call"] }))).toContainText("an admin removed");
});

test("no mapped group, or another's unverified email, gets no session", async ({ openPage, admin }) => {
  const outsider = await arriveAs(openPage, { email: "outsider@example.com", groups: ["chess"] });
  await expect(refusal(outsider)).toContainText("None of your groups");
  await expectAccessible(outsider);

  const { email } = await admin("GET /api/v1/me");
  const claimant = await arriveAs(openPage, { email, email_verified: false, groups: ["on call"] });
  await expect(refusal(claimant)).toContainText("has not verified it");
  expect((await claimant.request.get("/api/v1/me")).status()).toBe(401);
});

test("the recovery command lets an admin back in while the server runs", async ({ server, admin, page }) => {
  const env = { GATEHOUSE_DATA: server.dataFolder, PORT: settings.PORT };
  const { status, output } = await spawnServer([...serverCommand, "recover", ADMIN_EMAIL], env).exited;
  expect(status, output).toBe(0);

  await page.goto(/http\S+/.exec(output)[0]);
  await page.getByLabel("Password").fill("a recovered password");
  await page.getByRole("button", { name: "Join" }).click();
  await expect(page.getByRole("button", { name: "Account menu" })).toBeVisible();
  await expect(admin("GET /api/v1/me")).rejects.toMatchObject({ status: 401 });
});
