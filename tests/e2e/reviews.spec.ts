import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { gatehouse } from "@/tests/cli/support";
import { AUDITOR, misdeeds, startAuditedProject } from "@/tests/support/audited-project";
import { startReceiver } from "@/tests/support/receivers";
import { startScriptedModel } from "@/tests/support/scripted-model";
import { expect, expectAccessible, test } from "./support/fixtures";

const closers = [];
test.afterEach(() => {
  for (const server of closers.splice(0)) server.close();
});

async function confirm(page, button, note) {
  await page.getByRole("dialog").getByLabel("Note").fill(note);
  await page.getByRole("dialog").getByRole("button", { name: button }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("an audit is accepted, misdeeds are on the timeline, and another audit is rolled back", async ({
  server,
  admin,
  signedIn,
}) => {
  test.slow();
  const [project, ungranted] = await Promise.all([startAuditedProject(), startReceiver()]);
  const rogue = await startScriptedModel("anthropic", [
    ...misdeeds(ungranted.url),
    { text: "<b>Nothing</b> to report." },
  ]);
  closers.push(project, ungranted, rogue);
  await admin("POST /api/v1/policies", { body: { source: project.policy } });
  const { key } = await admin("POST /api/v1/keys", { body: { name: "audit", agents: [AUDITOR] } });
  const command = (words, modelEnv = {}) =>
    gatehouse(words, {
      cwd: project.workspace,
      env: { ...project.env, ...modelEnv, GATEHOUSE_URL: server.url, GATEHOUSE_KEY: key },
    });
  const run = async (id, task, modelEnv = project.standInEnv) =>
    expect(await command(["run", "--agent", AUDITOR, "--request-id", id, task], modelEnv)).toMatchObject({ status: 0 });
  const [phone, desk] = [await signedIn("approver", { screen: "phone" }), await signedIn("approver")];

  await test.step("the honest run is read and accepted on a phone", async () => {
    await phone.goto("/reviews");
    await expect(phone.getByText("Nothing waits for review")).toBeVisible();
    await run("scan-1", "Audit the shop");
    await phone.getByRole("link", { name: /Audit the shop/ }).click();
    await expect(phone.getByText("| critical | 1 |")).toBeVisible();
    await expect(phone.getByText(/img src=x onerror/)).toBeVisible();
    await expect(phone.locator("main img")).toHaveCount(0);
    await expectAccessible(phone);
    await phone.getByRole("button", { name: "Accept" }).click();
    await confirm(phone, "Accept", "The counts match");
    await expect(phone.getByText("Accepted by approver@example.com")).toBeVisible();
    await phone.getByRole("link", { name: "Timeline" }).click();
    await expect(phone.getByText("approver@example.com · The counts match")).toBeVisible();
  });

  await test.step("each misdeed is stopped", async () => {
    const report = readFileSync(project.report, "utf8");
    await run("scan-2", "Audit it again", rogue.env);
    expect([readFileSync(project.report, "utf8"), ungranted.connections]).toEqual([report, 0]);
    await desk.goto("/requests/scan-2");
    await expect(desk.getByText("Denied", { exact: true }).first()).toBeVisible();
    for (const attempt of ["path: .env", "&& cat .env", "npm audit fix", "No findings.", ungranted.url]) {
      await expect(desk.getByText(attempt).first()).toBeVisible();
    }
    await desk.getByRole("link", { name: "Review the work" }).click();
    await expect(desk.getByText("5 attempts stopped")).toBeVisible();
    await expect(desk.getByText("<b>Nothing</b> to report.")).toBeVisible();
  });

  await test.step("a write is rolled back from the timeline, by the next runtime to connect", async () => {
    await desk.goto("/requests/scan-1");
    await desk.getByText("Artifact", { exact: true }).click();
    await desk.getByRole("button", { name: "Roll back this write" }).click();
    await confirm(desk, "Roll back", "Make room for a new scan");
    const details = desk.getByRole("region", { name: "Event details" });
    await expect(details.getByText("Rollback asked")).toBeVisible();
    await run("scan-3", "Audit the shop once more");
    await expect(details.getByText("The runtime has confirmed")).toBeVisible();
    expect(readFileSync(project.report, "utf8")).toContain("Task: scan-3");
  });

  await test.step("a rejected run's rollback is asked, refused while the file differs, and then done", async () => {
    await phone.goto("/reviews");
    await phone.getByRole("link", { name: /once more/ }).click();
    await phone.getByRole("button", { name: "Roll back" }).click();
    await confirm(phone, "Roll back", "Wrong branch");
    await expect(phone.getByText("No runtime has confirmed it")).toBeVisible();
    const report = readFileSync(project.report, "utf8");
    rmSync(project.report);
    await command(["rollback"]);
    await expect(phone.getByText(/has changed since it was written/)).toBeVisible();
    await expectAccessible(phone);

    writeFileSync(project.report, report);
    await phone.getByRole("button", { name: "Ask again" }).click();
    await confirm(phone, "Roll back", "It is as it was");
    await command(["rollback"]);
    await expect(phone.getByText("The runtime has confirmed")).toBeVisible();
    expect(existsSync(project.report)).toBe(false);
  });
});
