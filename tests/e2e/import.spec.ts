import { exportPolicy } from "@/lib/policy/export";
import { zipOf } from "@/lib/policy/export/zip";
import { expect, expectAccessible, test } from "./support/fixtures";

const draftOf = (admin, agent) =>
  admin("GET /api/v1/drafts/{environment}/{agent}", { params: { environment: "production", agent } });

test("chosen files become a draft, with what was left out", async ({ signedIn, admin }) => {
  const page = await signedIn("author");
  await page.goto("/import");
  const files = ["AGENTS.md", "SKILL.md", "task.json"].map((name) => `tests/policy/import/dependency-audit/${name}`);
  await page.locator("input[type=file]").setInputFiles(files);
  await expect(page.getByRole("list", { name: "Not carried over" })).toContainText('"task_id" is left out');
  await expect(page.getByLabel("Agent name")).toHaveValue("dependency-risk-agent");
  await expectAccessible(page);
  await page.getByLabel("Agent name").fill("audit");
  await page.getByRole("button", { name: "Create draft" }).click();
  await expect(page).toHaveURL(/\/agents\/audit$/);
  expect((await draftOf(admin, "audit")).source).toMatch(/^agent: audit\n[\s\S]*npm audit --json/);
});

test("pasted text that is ambiguous names its line, and a dropped export comes back whole", async ({
  signedIn,
  admin,
}) => {
  const page = await signedIn("author");
  await page.goto("/import");
  await page.getByLabel("Or paste a file's text").fill('{"permissions": {\n"deny": ["Bash(rm *"]}}');
  await expect(page.getByRole("alert").filter({ hasText: "pasted:2:" })).toBeVisible();
  await page.getByLabel("Or paste a file's text").clear();

  const source = "# Ours\nagent: back\ninstructions: Be brief.\nskills: { greet: Say hello. }\n";
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "back.zip"));
      return transfer;
    },
    [...zipOf(exportPolicy(source))],
  );
  await page.getByText("Drop AGENTS.md").dispatchEvent("drop", { dataTransfer });
  await expect(page.getByText("Everything was carried over.")).toBeVisible();
  await page.getByRole("button", { name: "Create draft" }).click();
  await expect(page).toHaveURL(/\/agents\/back$/);
  expect((await draftOf(admin, "back")).source).toBe(source);
});
