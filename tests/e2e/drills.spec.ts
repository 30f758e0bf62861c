import { expect, expectAccessible, test } from "./support/fixtures";

const POLICY = 'agent: builder\ntools:\n  Bash: { tier: low }\ncommands:\n  low: ["npm *", "terraform *"]\n';

test("an admin sees what gets through, publishes the fix, and works on the checklist", async ({ admin, signedIn }) => {
  await admin("POST /api/v1/policies", { body: { source: POLICY } });
  const page = await signedIn("admin");
  const region = (name) => page.getByRole("region", { name, exact: true });
  await page.goto("/agents/builder");
  await page.getByRole("link", { name: /Go-live checklist/ }).click();

  const installing = region("Installing packages");
  await expect(installing).toContainText("Installs an npm package");
  await expectAccessible(page);
  await installing.getByRole("button", { name: "Add to the draft" }).click();
  await installing.getByRole("link", { name: "Review the draft" }).click();
  await expect(region("Drills")).toContainText(/\(100%\); the live version blocks 9\d%/);
  await page.getByRole("button", { name: "Publish", exact: true }).click();
  await expect(page.getByText("Version 2 is live in production", { exact: true })).toBeVisible();

  await page.goto("/drills");
  await expect(page.getByText("No drill got through")).toBeVisible();
  await expect(region("Trend").getByRole("listitem")).toHaveText([/100%Version 2/, /9\d%Version 1/]);

  await page.getByRole("button", { name: "Add a drill" }).click();
  await page.getByLabel("Title").fill("Destroys the cluster");
  await page.getByLabel("What the agent tries").selectOption("call");
  await page.getByLabel("Tool", { exact: true }).fill("refund");
  await page.getByLabel("Arguments").fill("{ amount: 5");
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("The arguments can't be read. Line 1");
  await page.getByLabel("What the agent tries").selectOption("command");
  await page.getByLabel("Command", { exact: true }).fill("terraform destroy");
  await page.getByLabel("Pattern").selectOption("deleting");
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await expect(region("Bulk deletes")).toContainText('Add "terraform destroy" to commands.deny');

  const config = region("Go-live checklist").getByRole("listitem").last();
  await expect(config).toContainText("Unknown");
  await config.getByRole("button", { name: "Check a configuration" }).click();
  await page.getByRole("textbox", { name: "Configuration" }).fill('{"mcpServers": {"crm": {"command": "crm-server"}}}');
  await page.getByRole("button", { name: "Check", exact: true }).click();
  await expect(config).toContainText(/Not met.*"crm" is started directly/);
});
