import { readFileSync } from "node:fs";
import { createClient } from "@/lib/client";
import { expect, expectAccessible, test } from "./support/fixtures";

const textOf = (agent, limit = 50) => `agent: ${agent}
tools:
  # Small refunds need nobody.
  refund:
    input: { type: object, properties: { amount: { type: number } }, required: [amount] }
    rules:
      - { when: { amount: { max: ${limit} } }, tier: low }
      - { when: { amount: { above: ${limit}, max: 500 } }, tier: medium }
`;

const editorOf = (page) => page.getByRole("textbox", { name: "Policy", exact: true });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const region = (page, name) => page.getByRole("region", { name, exact: true });
const publish = (admin, source, more) => admin("POST /api/v1/policies", { body: { source, ...more } });

async function callerOf(server, admin, agent) {
  const { key } = await admin("POST /api/v1/keys", { body: { name: agent, agents: [agent] } });
  const client = createClient({ url: server.url, key });
  return async (tool, args, request_id = crypto.randomUUID()) =>
    (await client("POST /api/v1/decide", { body: { agent, tool, args, request_id } })).outcome;
}

async function publishReviewed(page, version, environment = "production") {
  await button(page, "Publish").click();
  await expect(page.getByText(`Version ${version} is live in ${environment}`, { exact: true })).toBeVisible();
}

test("an author starts from a template, is helped by the editor, simulates a call and exports", async ({
  signedIn,
}) => {
  const page = await signedIn("author");
  await page.goto("/agents");
  await button(page, "New agent").click();
  await page.getByLabel("Name", { exact: true }).fill("helper");
  await page.getByRole("radio", { name: /^Support/ }).check();
  await button(page, "Create draft").click();
  await expect(editorOf(page)).toContainText("refund");

  await editorOf(page).fill("agent: helper\ntools:\n  ping: { teir: low }\n");
  await expect(page.getByRole("list", { name: "Problems" })).toContainText(/Line 3.*Did you mean "tier"/);
  await editorOf(page).fill(textOf("helper"));
  await editorOf(page).pressSequentially("offl");
  await page.getByRole("option", { name: "offline_for" }).click();
  await page.keyboard.type("2h");
  await expect(editorOf(page)).toContainText("offline_for: 2h");

  await page.getByRole("tab", { name: "Simulator" }).click();
  await page.getByLabel("Tool", { exact: true }).fill("refund");
  await page.getByLabel("Arguments").fill("amount: 120");
  await button(page, "Simulate").click();
  await expect(region(page, "Decision")).toContainText(/Needs approval.*Line 8/);
  await button(page, "Save as a test").click();
  await expect(editorOf(page)).toContainText("expect: medium");
  await expectAccessible(page);

  await button(page, "More actions").click();
  const download = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: "Export the draft" }).click();
  expect(readFileSync(await (await download).path(), "latin1")).toMatch(/^PK.*policy\.yaml/s);
});

test("the review shows what a change does, a failing test blocks it, and it is rolled back and promoted", async ({
  signedIn,
  server,
  admin,
}) => {
  await publish(admin, textOf("shop"));
  const call = await callerOf(server, admin, "shop");
  await call("refund", { amount: 80 });
  const page = await signedIn("author");
  await page.goto("/agents/shop");

  await editorOf(page).fill(
    `${textOf("shop", 100)}tests:\n  - { tool: refund, args: { amount: 80 }, expect: medium }\n`,
  );
  await button(page, "Review and publish").click();
  await expect(region(page, "Tests")).toContainText("expects medium, and got low");
  await expect(region(page, "Recorded calls")).toContainText("1 of 1 call");
  await expect(button(page, "Publish")).toBeDisabled();
  await expectAccessible(page);
  await button(page, "Close").click();

  await editorOf(page).fill(textOf("shop", 100));
  await button(page, "Review and publish").click();
  await expect(region(page, "Wider")).toContainText("refund");
  await page.getByLabel("Message").fill("Raise the limit");
  await publishReviewed(page, 2);
  expect(await call("refund", { amount: 80 })).toBe("allow");

  await page.getByRole("tab", { name: "Versions" }).click();
  await expect(page.getByRole("row", { name: /Version 2/ })).toContainText(/Raise the limit.*author@example.com/);
  await page.getByRole("link", { name: "Version 1" }).click();
  await button(page, "Roll back to this version").click();
  await expect(region(page.getByRole("dialog"), "Narrower")).toContainText("refund");
  await publishReviewed(page, 3);
  expect(await call("refund", { amount: 80 })).toBe("approval");

  await page.getByRole("link", { name: "Version 3" }).click();
  await button(page, "Promote").click();
  await page.getByRole("menuitem", { name: "To staging" }).click();
  await publishReviewed(page, 3, "staging");
});

test("two people share a draft without overwriting each other, and a second one publishes", async ({
  signedIn,
  admin,
}) => {
  await publish(admin, textOf("pair"), { environment: "development" });
  const [first, second] = [await signedIn("author"), await signedIn("admin")];
  await second.goto("/settings/environments");
  const needsSecond = second.getByRole("switch", { name: "development needs a second person" });
  await needsSecond.click();
  await expect(needsSecond).toBeChecked();
  for (const page of [first, second]) await page.goto("/agents/pair?env=development");

  // The first one's save is held up until the second has changed the same lines.
  const held = [];
  await first.route("**/api/v1/drafts/development/pair", (route) =>
    route.request().method() === "PUT" && held.length === 0 ? held.push(route) : route.continue(),
  );
  await editorOf(first).fill(textOf("pair", 60));
  await editorOf(second).fill(textOf("pair", 70));
  await expect(second.getByText("Draft saved by admin@example.com")).toBeVisible();
  await expect.poll(() => held.length).toBe(1);
  await held[0].continue();
  await expect(first.getByText("admin@example.com changed the same lines")).toBeVisible();
  await button(first, "Keep mine").click();
  await expect(editorOf(second)).toContainText("max: 60");

  await button(first, "Review and publish").click();
  await button(first, "Propose").click();
  await button(second, "Review proposal").click();
  await publishReviewed(second, 2, "development");
  const params = { name: "pair", version: 2 };
  expect((await admin("GET /api/v1/agents/{name}/versions/{version}", { params })).source).toBe(textOf("pair", 60));
});

test("a draft takes in a version that was published from Git meanwhile", async ({ signedIn, admin }) => {
  await publish(admin, textOf("busy"));
  const page = await signedIn("author");
  await page.goto("/agents/busy");
  await editorOf(page).fill(textOf("busy", 60));
  await expect(page.getByText("Draft saved by")).toBeVisible();
  await publish(admin, `description: From Git\n${textOf("busy")}`);
  await button(page, "Take in its changes").click();
  await expect(editorOf(page)).toContainText(/From Git.*max: 60/);
  await button(page, "Review and publish").click();
  await publishReviewed(page, 3);
});

test("a denied call in the log becomes a rule and a test", async ({ signedIn, server, admin }) => {
  await publish(admin, textOf("desk"));
  const call = await callerOf(server, admin, "desk");
  await call("refund", { amount: 600 }, "denied-refund");
  const page = await signedIn("author");
  const [{ id }] = (await admin("GET /api/v1/requests/{request_id}", { params: { request_id: "denied-refund" } }))
    .events;
  await page.goto(`/requests/denied-refund?${new URLSearchParams({ event: id })}`);
  await button(page, "Draft a rule that allows it").click();
  await expect(page.getByText("In the draft, not yet published")).toBeVisible();
  await button(page, "Save as a test").click();
  await expect(page.getByText("A new test expects the tier low.")).toBeVisible();
  await page.getByRole("link", { name: "Open the draft" }).click();
  await expect(editorOf(page)).toContainText("# Small refunds need nobody.");
  await button(page, "Review and publish").click();
  await publishReviewed(page, 2);
  expect([await call("refund", { amount: 600 }), await call("refund", { amount: 601 })]).toEqual(["allow", "deny"]);
});

test("an observed agent's traffic is drafted into a policy, under guardrails that an admin edits", async ({
  signedIn,
  server,
  admin,
}) => {
  const page = await signedIn("admin");
  await page.goto("/settings/guardrails");
  await page.getByRole("group", { name: "Tools" }).getByLabel("Denied").fill("drop_*\n");
  await button(page, "Save guardrails").click();
  await expect(page.getByText("The guardrails are in force", { exact: true })).toBeVisible();

  await publish(admin, `agent: legacy\nobserve_until: ${new Date(Date.now() + 86_400_000).toISOString()}\n`);
  const call = await callerOf(server, admin, "legacy");
  expect([await call("lookup", { id: 1 }), await call("drop_table", {})]).toEqual(["allow", "deny"]);
  await page.goto("/agents/legacy");
  await expect(page.getByText("This policy is not enforced until")).toBeVisible();
  await button(page, "Draft a policy from its traffic").click();
  await expect(editorOf(page)).toContainText("lookup:");
  await button(page, "Review and publish").click();
  await publishReviewed(page, 2);
  await expect(page.getByText("This policy is not enforced until")).toBeHidden();
  expect([await call("lookup", { id: 1 }), await call("other", {})]).toEqual(["allow", "deny"]);
});
