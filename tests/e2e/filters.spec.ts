import { startAgent } from "@/tests/support/agent-process";
import { shopPolicy } from "@/tests/support/policies";
import { expect, expectAccessible, test } from "./support/fixtures";

test("a reviewer marks a false alarm, excepts it and enforces the filter", async ({ server, admin, signedIn }) => {
  const policy = shopPolicy("shop", { filters: { out: { mode: "observe", redact: ["phone"] } } });
  await admin("POST /api/v1/policies", { body: { source: JSON.stringify(policy) } });
  const { key } = await admin("POST /api/v1/keys", { body: { name: "Shop", agents: ["shop"] } });
  const agent = await startAgent({ url: server.url, key });
  const task = await agent.task({ agent: "shop" });
  const [REAL, FALSE] = ["ring 13800138000", "pallet label 13900139000"];
  const lookUp = async () => {
    for (const order of [REAL, FALSE]) await task.call("get_order", { order });
    return agent.ran.slice(-2).map(({ args }) => args.order);
  };
  expect(await lookUp()).toEqual([REAL, FALSE]);

  const page = await signedIn("author");
  const publish = async (version) => {
    await page.getByRole("button", { name: "Publish", exact: true }).click();
    await expect(page.getByText(`Version ${version} is live in production`, { exact: true })).toBeVisible();
  };
  await page.goto("/filters");
  const hit = page.getByRole("list", { name: "Hits" }).getByRole("listitem").filter({ hasText: "pallet label" });
  await expect(hit).toContainText("Would be redacted");
  await expect(page.getByRole("main")).not.toContainText("139000");
  await hit.getByRole("button", { name: "Mark as a false alarm" }).click();
  await expect(page.getByRole("row", { name: /Phone numbers/ })).toContainText(/Observes.*2.*100\.0.*50%/);
  await expectAccessible(page);

  await hit.getByRole("button", { name: "Add an exception" }).click();
  await expect(page.getByLabel("Directly after these words")).toHaveValue("pallet label");
  await page.getByRole("button", { name: "Add to the draft" }).click();
  await publish(2);
  await page.goto("/filters");
  await page.getByRole("button", { name: /^Enforce Phone numbers/ }).click();
  await publish(3);

  await expect.poll(lookUp).toEqual(["ring [REDACTED:phone]", FALSE]);
  await agent.stop();
});
