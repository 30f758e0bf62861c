import { exec, execSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { cleanEnvironment } from "@/tests/support/server-process";
import { ADMIN_EMAIL, expect, expectAccessible, PASSWORD, test } from "./support/fixtures";

test.describe.configure({ mode: "serial" });

test("the printed link creates the first admin, once", async ({ server, page }) => {
  await page.goto("/");
  await expect(page.getByText("Nobody has an account yet")).toBeVisible();

  await page.goto(server.setupLink);
  await page.getByLabel("Name").fill("Admin");
  await page.getByLabel("Email").fill(ADMIN_EMAIL);
  await page.getByLabel("Password").fill("short");
  await page.getByRole("button", { name: "Create admin" }).click();
  await expect(page.getByLabel("Password")).toHaveAccessibleDescription("Must have at least 10 characters");
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Create admin" }).click();

  await expect(page.getByRole("heading", { name: "Welcome to Gatehouse" })).toBeVisible();
  await expectAccessible(page);

  await page.goto(server.setupLink);
  await expect(page.getByRole("heading", { name: "Gatehouse is already set up" })).toBeVisible();
});

test("the sample agents leave allowed, denied and waiting calls", async ({ signedIn }) => {
  const page = await signedIn("admin", { colorScheme: "dark" });
  await page.goto("/");
  await page.getByRole("button", { name: "Run the sample agents" }).click();

  const requests = page.getByRole("list", { name: "Recent requests" });
  for (const outcome of ["allowed", "denied", "asked"]) await expect(requests).toContainText(outcome);
  await expect(page.getByRole("link", { name: /^Inbox \d+ waiting/ })).toBeVisible();
  await expectAccessible(page);
});

test("the connect page's commands run as pasted", async ({ signedIn, admin }) => {
  const page = await signedIn("admin");
  await page.goto("/");
  await page.getByRole("link", { name: "Connect your agent" }).click();
  await page.getByLabel("Agent name").fill("my agent");
  await page.getByRole("button", { name: "Publish a starter policy" }).click();
  await expect(page.getByLabel("Agent name")).toHaveAttribute("aria-invalid", "true");
  await page.getByLabel("Agent name").fill("billing");
  await page.getByRole("button", { name: "Publish a starter policy" }).click();
  await expect(page.getByText("Waiting for a call from billing")).toBeVisible();

  const shown = (name) => page.getByRole("figure", { name }).locator("pre").textContent();
  const cwd = mkdtempSync(join(tmpdir(), "gatehouse-connect-"));
  const env = { ...cleanEnvironment(), GATEHOUSE_STATE: join(cwd, "state"), npm_config_audit: "false" };
  try {
    writeFileSync(join(cwd, "package.json"), "{}");
    execSync(await shown("install command"), { cwd, env });
    writeFileSync(join(cwd, "agent.mjs"), await shown("program"));
    const running = promisify(exec)(await shown("run command"), { cwd, env, timeout: 60_000 });

    await expect(page.getByText("billing is connected")).toBeVisible();
    const pending = async () =>
      (await admin("GET /api/v1/approvals", { query: { status: "pending", agent: "billing" } })).items;
    await expect.poll(pending).toHaveLength(1);
    const [{ id }] = await pending();
    await admin("POST /api/v1/approvals/{id}/decision", { params: { id }, body: { decision: "approve" } });
    expect((await running).stdout).toContain("Refunded 120");
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
  await expect(page.getByText("Its task has finished.")).toBeVisible();
  await expectAccessible(page);

  await page.goto("/connect");
  await page.getByLabel("Agent name").fill("billing");
  await page.getByRole("button", { name: "Publish a starter policy" }).click();
  await expect(page.getByText("There is already an agent named billing")).toBeVisible();
});
