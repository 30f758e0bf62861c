import { startAgent } from "@/tests/support/agent-process";
import { ADMIN_EMAIL, clientFor, expect, expectAccessible, PASSWORD, test } from "./support/fixtures";

const policy = (lookUpTier) => `agent: support
tools:
  get_order:
    input: { type: object, properties: { order: { type: string } }, required: [order] }
    tier: ${lookUpTier}
  send_voucher:
    input: { type: object, properties: { amount: { type: number } }, required: [amount] }
    tier: medium
  close_account:
    input: { type: object, properties: { customer: { type: string } }, required: [customer] }
    tier: high
`;

async function publish(page, source, version) {
  await page.getByRole("textbox", { name: "Policy", exact: true }).fill(source);
  await page.getByRole("button", { name: "Review and publish" }).click();
  await page.getByLabel("Message").fill(`Change ${version}`);
  await page.getByRole("button", { name: "Publish", exact: true }).click();
  await expect(page.getByText(`Version ${version} is live in production`, { exact: true })).toBeVisible();
}

async function signIn(page, email) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Sign in" }).click();
}

test("publish a policy, enforce it, approve on a phone, read the timeline", async ({ server, page, openPage }) => {
  await test.step("create the admin", async () => {
    await page.goto(server.setupLink);
    await page.getByLabel("Name").fill("Admin");
    await page.getByLabel("Email").fill(ADMIN_EMAIL);
    await page.getByLabel("Password").fill(PASSWORD);
    await page.getByRole("button", { name: "Create admin" }).click();
    await expect(page.getByRole("heading", { name: "Welcome to Gatehouse" })).toBeVisible();
  });

  await test.step("write and publish a policy", async () => {
    await page.getByRole("link", { name: "Agents" }).click();
    await page.getByRole("button", { name: "New agent" }).first().click();
    await page.getByLabel("Name", { exact: true }).fill("support");
    await page.getByRole("button", { name: "Create draft" }).click();
    await page.getByRole("textbox", { name: "Policy", exact: true }).fill(policy("lwo"));
    await expect(page.getByRole("list", { name: "Problems" })).toContainText(/5.*low/s);
    await publish(page, policy("low"), 1);
  });

  const admin = await clientFor(server, ADMIN_EMAIL);
  const { key } = await admin("POST /api/v1/keys", { body: { name: "Support workers", agents: ["support"] } });
  const agent = await startAgent({ url: server.url, key });
  const task = await agent.task({
    agent: "support",
    user: "customer-17",
    input: "Please close my account, and send the voucher that I was promised.",
    plan: [{ tool: "get_order" }, { tool: "send_voucher" }, { tool: "close_account" }],
  });
  const ranTools = () => agent.ran.map(({ tool }) => tool);

  const phone = await openPage({ screen: "phone" });
  await test.step("a second person signs in on a phone", async () => {
    const body = { name: "On call", email: "approver@example.com", roles: ["approver"] };
    const token = new URL((await admin("POST /api/v1/people", { body })).invitation_url).hash.slice(1);
    await admin("POST /api/v1/invitations/accept", { body: { token, password: PASSWORD } });
    await phone.goto("/inbox");
    await signIn(phone, body.email);
    await expect(phone.getByText("Nothing is waiting")).toBeVisible();
  });

  await test.step("the low call runs, and the medium one after one tap", async () => {
    expect(await task.call("get_order", { order: "A-1" })).toEqual({ result: { done: true } });
    const voucher = task.call("send_voucher", { amount: 20 });
    const card = phone.getByRole("article", { name: /send_voucher/ });
    await expect(card).toContainText("Medium");
    await expectAccessible(phone);
    expect(ranTools()).toEqual(["get_order"]);
    await card.getByRole("button", { name: "Approve" }).tap();
    expect(await voucher).toEqual({ result: { done: true } });
  });

  await test.step("the high call runs only with a justification", async () => {
    const closing = task.call("close_account", { customer: "customer-17" }, "The customer asked for it.");
    await phone
      .getByRole("article", { name: /close_account/ })
      .getByRole("link")
      .tap();
    await phone.getByRole("button", { name: "Approve" }).tap();
    await expect(phone.getByRole("main").getByRole("alert")).toContainText(/justification|why/i);
    const [{ id }] = (await admin("GET /api/v1/approvals", { query: { status: "pending" } })).items;
    const unjustified = admin("POST /api/v1/approvals/{id}/decision", {
      params: { id },
      body: { decision: "approve" },
    });
    await expect(unjustified).rejects.toMatchObject({ code: "justification_required" });
    expect(ranTools()).toEqual(["get_order", "send_voucher"]);

    await phone.getByLabel("Justification").fill("The customer confirmed this by phone, and owes nothing.");
    await phone.getByRole("button", { name: "Approve" }).tap();
    expect(await closing).toEqual({ result: { done: true } });
  });

  await test.step("the forbidden call never runs, and the others ran once", async () => {
    expect(await task.call("delete_records", {})).toMatchObject({ refused: "denied", reason: /not in the policy/ });
    await task.finish("Your voucher is on its way and your account is closed.");
    expect(ranTools()).toEqual(["get_order", "send_voucher", "close_account"]);
  });

  await test.step("one request_id tells the story in order", async () => {
    const timeline = await page.context().newPage();
    await timeline.goto(new URL(`/requests/${task.requestId}`, page.url()).href);
    await expect(timeline.getByRole("list", { name: "Timeline" }).getByRole("listitem")).toHaveText([
      /Input.*close my account/,
      /Plan/,
      /Decision.*get_order.*Allowed/,
      /Result.*get_order.*Succeeded/,
      /Decision.*send_voucher.*Needs approval/,
      /Approval.*send_voucher.*Approved/,
      /Decision.*send_voucher.*Allowed/,
      /Result.*send_voucher.*Succeeded/,
      /Decision.*close_account.*Needs approval/,
      /Approval.*close_account.*Approved/,
      /Decision.*close_account.*Allowed/,
      /Result.*close_account.*Succeeded/,
      /Decision.*delete_records.*Denied/,
      /Output.*voucher is on its way/,
    ]);
    await timeline.close();
  });

  await test.step("the running process obeys a new version within a second", async () => {
    const next = await agent.task({ agent: "support" });
    await publish(page, policy("deny"), 2);
    const { created_at } = await admin("GET /api/v1/agents/{name}/versions/{version}", {
      params: { name: "support", version: 2 },
    });
    await page.waitForTimeout(Math.max(0, Date.parse(created_at) + 1000 - Date.now()));
    expect(await next.call("get_order", { order: "A-2" })).toMatchObject({ refused: "denied" });
    await expect(page.getByText("Loaded by 1 of 1 runtime")).toBeVisible();
  });

  await agent.stop();
});

test("approving a sample agent's call makes it carry on", async ({ signedIn, admin }) => {
  const page = await signedIn("admin");
  const { requests } = await admin("POST /api/v1/samples");
  await page.goto("/inbox");
  await page
    .getByRole("article", { name: /crm\/refund/ })
    .getByRole("button", { name: "Approve" })
    .click();
  await expect(page.getByRole("article", { name: /crm\/refund/ })).toBeHidden();

  await page.goto(`/requests/${requests.find(({ agent }) => agent === "sample-support").request_id}`);
  await expect(page.getByRole("list", { name: "Timeline" }).getByRole("listitem").last()).toContainText("Refunded 189");
});
