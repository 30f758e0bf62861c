import config from "@/playwright.config";
import { ADMIN_EMAIL, expect, PASSWORD, test } from "./support/fixtures";

// The test's own server under a name that the browser does not count as local.
const { launchOptions } = config.use;
const asRemote = ["--no-proxy-server", "--host-resolver-rules=MAP gatehouse.test 127.0.0.1"];
test.use({ launchOptions: { ...launchOptions, args: [...launchOptions.args, ...asRemote] } });

test("over plain http the console warns, still copies, and says when the server is gone", async ({
  server,
  admin,
  page,
}) => {
  await page.goto(`http://gatehouse.test:${new URL(server.url).port}/settings/account`);
  await page.getByLabel("Email").fill(ADMIN_EMAIL);
  await page.getByLabel("Password").fill(PASSWORD);
  await expect(page.getByText("This connection is not encrypted")).toBeVisible();
  await page.keyboard.press("Enter");

  await page.getByRole("button", { name: "New token" }).click();
  await page.getByLabel("Name").fill("Script");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Copy token" }).click();
  const token = await page.getByRole("dialog").locator("pre").textContent();
  await page.getByRole("button", { name: "Done" }).click();
  expect((await admin("GET /api/v1/me/tokens")).items).toHaveLength(1);

  await page.getByRole("button", { name: "New token" }).click();
  await page.getByLabel("Name").press("Control+v");
  await expect(page.getByLabel("Name")).toHaveValue(token);

  await server.stop();
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Can't reach Gatehouse");
  await expect(page.getByLabel("Name")).toHaveValue(token);
});
