import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, sdkFile } from "@/tests/support/built";
import { shopPolicy } from "@/tests/support/policies";
import { startReceiver } from "@/tests/support/receivers";
import { cleanEnvironment } from "@/tests/support/server-process";
import { expect, expectAccessible, test } from "./support/fixtures";

test.use({ serverEnv: { GATEHOUSE_NOTIFY_PRIVATE_ADDRESSES: "127.0.0.1" } });

const A_LEVEL = { timeout: 45_000 };
const undo = [];
test.afterEach(async () => {
  for (const action of undo.splice(0).reverse()) await action();
});

async function listenForNotices(admin) {
  const { url, requests, close } = await startReceiver();
  undo.push(close);
  await admin("POST /api/v1/notifications/channels", { body: { name: "On call", settings: { type: "webhook", url } } });
  return () => requests.map(({ body }) => String(body)).join();
}

async function startRunaway(server, admin) {
  await build("runtime");
  const { key } = await admin("POST /api/v1/keys", { body: { name: "Shop", agents: ["shop"] } });
  const state = mkdtempSync(join(tmpdir(), "gatehouse-state-"));
  const env = { ...cleanEnvironment(), GATEHOUSE_URL: server.url, GATEHOUSE_KEY: key, GATEHOUSE_STATE: state };
  const child = fork(join(import.meta.dirname, "support/runaway-program.js"), [sdkFile], { env, execArgv: [] });
  const exited = once(child, "exit");
  undo.push(async () => {
    child.kill();
    await exited;
    rmSync(state, { recursive: true, force: true });
  });
  const rounds = [];
  child.on("message", (round) => rounds.push(round));
  return { rounds, calmDown: () => child.send("calm down") };
}

test("a runaway process climbs all three levels by itself, and an admin restores it", async ({
  server,
  admin,
  signedIn,
}) => {
  test.setTimeout(180_000);
  const policy = shopPolicy("shop", { breaker: { calls_per_minute: 100, escalate_after: "3s" } });
  await admin("POST /api/v1/policies", { body: { source: JSON.stringify(policy) } });
  const notices = await listenForNotices(admin);
  const page = await signedIn("admin", { screen: "phone" });
  await page.goto("/monitoring/shop?range=1h");
  await expect(page.getByText("Still learning what is normal")).toBeVisible();

  const { rounds, calmDown } = await startRunaway(server, admin);
  const inForce = page.getByRole("region", { name: "Restrictions in force" });
  const enforced = [
    { together: 1, read: "ran", refund: "ran" },
    { together: 1, read: "ran", refund: "breaker" },
    { together: 0, read: "breaker", refund: "breaker" },
  ];
  for (const [index, round] of enforced.entries()) {
    await expect(inForce.getByText(`Level ${index + 1}`)).toBeVisible(A_LEVEL);
    await expect.poll(() => rounds, A_LEVEL).toContainEqual({ ...round, bystander: "ran" });
  }
  expect(rounds[0]).toEqual({ together: 8, read: "ran", refund: "ran", bystander: "ran" });
  expect(rounds.every(({ bystander }) => bystander === "ran")).toBe(true);
  await expect(inForce).toContainText("shop, user looping: all tools disabled");
  await expect(inForce).toContainText("The policy's threshold is 100 a minute.");
  await expect(inForce).toContainText("Applied by 1 of 1 runtime");
  for (const level of [1, 2, 3]) await expect.poll(notices, A_LEVEL).toContain(`Level ${level} for shop, user looping`);

  const alerts = page.getByRole("region", { name: "Alerts" });
  await alerts.getByRole("button", { name: "Acknowledge" }).click();
  await expect(alerts).toContainText("acknowledged by admin@example.com");
  await expectAccessible(page);

  calmDown();
  await inForce.getByRole("button", { name: "Restore" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("button", { name: "Restore" }).click();
  await expect(dialog).toBeVisible();
  await dialog.getByLabel("Reason").fill("The loop is fixed.");
  await dialog.getByRole("button", { name: "Restore" }).click();
  await expect(inForce).toBeHidden();
  await expect.poll(() => rounds.at(-1)).toEqual({ together: 2, read: "ran", refund: "ran", bystander: "ran" });

  const { events } = await admin("GET /api/v1/requests/{request_id}", { params: { request_id: "runaway" } });
  expect(events.filter(({ type }) => type === "breaker").map(({ status, actor }) => [status, actor])).toEqual([
    ["level 1", undefined],
    ["level 2", undefined],
    ["level 3", undefined],
    ["level 0", "admin@example.com"],
  ]);
  expect(events.findLast(({ type }) => type === "breaker").reason).toContain("The loop is fixed.");

  await test.step("the manual controls work from the phone", async () => {
    await page.getByRole("button", { name: "Restrict", exact: true }).click();
    await dialog.getByLabel("Applies to").selectOption("One user");
    await dialog.getByLabel("User", { exact: true }).fill("looping");
    await dialog.getByLabel("Level", { exact: true }).selectOption("2");
    await dialog.getByRole("button", { name: "Restrict" }).click();
    await expect.poll(() => rounds.at(-1)).toMatchObject({ read: "ran", refund: "breaker" });

    await page.goto("/requests/runaway");
    await page.getByRole("button", { name: "Stop this task" }).click();
    await dialog.getByRole("button", { name: "Stop this task" }).click();
    await expect.poll(() => rounds.at(-1)).toMatchObject({ read: "breaker", bystander: "ran" });

    await page.goto("/runtimes");
    await page.getByRole("button", { name: "Revoke key" }).click();
    await dialog.getByRole("button", { name: "Revoke" }).click();
    await expect.poll(() => rounds.at(-1).bystander).toMatch(/revoked/);
  });
});

test("the samples have baselines at once, go rogue, and can be stopped and tuned", async ({ admin, signedIn }) => {
  await admin("POST /api/v1/samples");
  const page = await signedIn("admin");
  await page.goto("/");
  await page.getByRole("button", { name: "Go rogue" }).click();
  await expect(page.getByText("Generated sample history")).toBeVisible(A_LEVEL);
  const inForce = page.getByRole("region", { name: "Restrictions in force" });
  await expect(inForce).toContainText("user rogue-demo-user", A_LEVEL);
  await expect(inForce).toContainText("Normal at this time of the week is up to");

  await page.getByRole("button", { name: "Thresholds" }).click();
  await page.getByLabel("Calls a minute", { exact: true }).fill("100000");
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("never have acted");
  await page.getByLabel("Calls a minute", { exact: true }).fill("25");
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("The policy's threshold is 25 a minute.");
  await page.getByRole("button", { name: "Review and publish" }).click();
  await expect(page.getByRole("dialog")).toContainText("calls_per_minute");

  await page.goto("/agents/sample-operations?env=demo");
  await page.getByRole("main").getByRole("link", { name: "Monitoring", exact: true }).click();
  await page.getByRole("button", { name: "Stop this agent" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Stop this agent" }).click();
  await expect(inForce).toContainText(/sample-operations: all tools disabled.*demo/);
  await page.getByRole("link", { name: "Policy", exact: true }).click();
  await expect(page.getByText("Level 3 for sample-operations")).toBeVisible();

  await page.goto("/monitoring?environment=demo&range=7d");
  await page.getByRole("button", { name: "Stop everything" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Stop everything" }).click();
  await expect(inForce).toContainText("every agent: all tools disabled");

  const chart = page.getByRole("application").first();
  await chart.hover();
  await expect(page.getByText(/^Normal: /)).toBeVisible();
  await chart.click();
  await expect(page).toHaveURL(/\/audit\?environment=demo&from=.*&to=.*&type=decision/);
});
