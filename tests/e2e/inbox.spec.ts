import { createClient } from "@/lib/client";
import { approve, EMAIL, openShop, WHY } from "@/tests/server/approvals/shop";
import { clientFor, expect, expectAccessible, PASSWORD, test } from "./support/fixtures";

const PHONE = { screen: "phone" };

/** What `openShop` needs, from a running server. */
const through = (server, admin) => ({
  url: server.url,
  admin,
  publish: (policy) => admin("POST /api/v1/policies", { body: { source: JSON.stringify(policy) } }),
  async runtimeKey(agents) {
    const { key } = await admin("POST /api/v1/keys", { body: { name: "test", agents } });
    return { key, client: createClient({ url: server.url, key }) };
  },
});

const button = (scope, name) => scope.getByRole("button", { name, exact: true });

async function openRequest(page, id) {
  await page.goto(`/inbox/${id}`);
  return page.getByRole("region", { name: "Request", exact: true });
}

test("each tier, on a phone", async ({ server, admin, signedIn }) => {
  const shop = await openShop(through(server, admin));
  const page = await signedIn("approver", PHONE);
  await page.goto("/inbox");
  await expect(page.getByText("Nothing is waiting")).toBeVisible();

  await shop.decide("get_order", { order: "A1" });
  const medium = shop.decide("send_email", { ...EMAIL, text: "Pay\u202e moc.live" }, { wait: 50 });
  const high = shop.decide("refund", { amount: 900 }, { wait: 50, reason: "The parcel was lost." });
  const [email, refund] = [/send_email/, /refund for 900/].map((name) => page.getByRole("article", { name }));
  await expect(email).toContainText("U+202E");
  await expect(refund).toContainText("The agent is waiting");
  await expect(button(refund, "Approve")).toHaveCount(0);
  await expectAccessible(page);
  await button(email, "Approve").tap();
  expect((await medium).outcome).toBe("allow");

  await expect(email).toHaveCount(0);
  await refund.getByRole("link", { name: "Review" }).tap();
  const request = page.getByRole("region", { name: "Request", exact: true });
  await expect(request).toContainText("The parcel was lost.");
  await request.getByLabel("Justification").fill("looks good to me, approved");
  await button(request, "Approve").tap();
  await expect(request.getByRole("alert")).toContainText("gives no reason");
  await expectAccessible(page);
  await request.getByLabel("Justification").fill("已电话核实客户");
  await button(request, "Approve").tap();
  expect((await high).outcome).toBe("allow");

  await page.getByRole("radio", { name: "Low risk" }).tap();
  await expect(page.getByRole("listitem").filter({ hasText: "get_order" })).toContainText("Ran and logged");
});

test("a request can be read before any script runs, by its approvers alone", async ({
  server,
  admin,
  signedIn,
  page,
}) => {
  const shop = await openShop(through(server, admin));
  const { approval_id } = await shop.decide("refund", { amount: 777 });
  const abroad = await signedIn("approver", { ...PHONE, locale: "de-DE", timezoneId: "Asia/Tokyo" });
  const author = await signedIn("author");
  for (const path of ["/inbox", `/inbox/${approval_id}`]) {
    const htmlFor = async ({ request }) => (await request.get(path)).text();
    expect(await htmlFor(abroad)).toContain(">777</bdi>");
    for (const outsider of [page, author]) expect(await htmlFor(outsider)).not.toContain("refund");
  }
  // The fixture fails the test if the browser draws it differently from the server.
  const request = await openRequest(abroad, approval_id);
  await button(request, "Reject").tap();
  await button(request, "Send rejection").tap();
  await expect(abroad.getByText("Rejected refund")).toBeVisible();
});

test("an edit is judged again, and what was typed outlasts a lost connection", async ({ server, admin, signedIn }) => {
  const shop = await openShop(through(server, admin));
  const id = await shop.ask("refund", { amount: 400 });
  const page = await signedIn("approver", PHONE);
  const request = await openRequest(page, id);
  const amount = request.getByRole("textbox", { name: "amount" });
  const send = () => button(request, "Approve as edited").tap();
  await button(request, "Edit").tap();
  await amount.fill("-1");
  await send();
  await expect(request.getByRole("alert")).toContainText("would be denied");
  await expectAccessible(page);
  await amount.fill("800");
  await send();
  await request.getByLabel("Justification").fill(WHY.justification);

  await page.route("**/decision", (route) => route.abort());
  await amount.fill("120");
  await send();
  await expect(request.getByRole("alert")).toContainText("Can't reach Gatehouse");
  expect((await shop.read(id)).status).toBe("pending");
  await page.unrouteAll();
  await page.reload();
  await expect(request.getByLabel("Justification")).toHaveValue(WHY.justification);
  await send();
  await expect(page.getByText("Approved refund")).toBeVisible();
  expect((await shop.decide("refund", { amount: 400 })).approved_args).toEqual({ amount: 120 });
});

test("a quorum: the second approver must read an edit made under their eyes", async ({ server, admin, signedIn }) => {
  const shop = await openShop(through(server, admin), { quorum: 2 });
  const id = await shop.ask("refund", { amount: 400 });
  const page = await signedIn("approver", PHONE);
  const request = await openRequest(page, id);
  await expect(request).toContainText("0 of 2 approvals");

  await approve(admin, id, { args: { amount: 200 } });
  await expect(request).toContainText("1 of 2 approvals");
  await expect(button(request, "Approve")).toBeDisabled();
  await expectAccessible(page);
  await button(request, "I have read it").tap();
  await button(request, "Approve").tap();
  await expect(page.getByText("Approved refund")).toBeVisible();
  expect((await shop.decide("refund", { amount: 200 })).outcome).toBe("allow");
});

test("a passkey signs one call, and its signature serves for no other", async ({ server, admin, signedIn }) => {
  const shop = await openShop(through(server, admin), { passkey: true });
  const [id, other] = [await shop.ask("refund", { amount: 90 }), await shop.ask("refund", { amount: 91 })];
  const page = await signedIn("approver", PHONE);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("WebAuthn.enable");
  await devtools.send("WebAuthn.addVirtualAuthenticator", {
    options: {
      protocol: "ctap2",
      transport: "internal",
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });

  await page.goto("/settings/passkeys");
  await button(page, "Add a passkey").tap();
  await page.getByLabel("Name").fill("Work phone");
  await button(page, "Create passkey").tap();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("wrong");
  await page.getByLabel("Your password").fill(PASSWORD);
  await button(page, "Create passkey").tap();
  await expect(page.getByRole("list", { name: "Your passkeys" })).toContainText("Work phone");
  await expectAccessible(page);

  // The signature is held back and tried elsewhere first, while it is still fresh.
  const approver = await clientFor(server, "approver@example.com");
  const misuses = [];
  await page.route("**/decision", async (route) => {
    const { signature } = route.request().postDataJSON();
    for (const [target, args] of [[other], [id, { amount: 95 }]]) {
      misuses.push(await approve(approver, target, { signature, args }).catch((error) => error.status));
    }
    await route.continue();
  });
  await button(await openRequest(page, id), "Approve").tap();
  await expect(page.getByText("Approved refund")).toBeVisible();
  expect(misuses).toEqual([422, 422]);
  expect((await shop.read(id)).answers[0].signature.public_key).toBeTruthy();
  expect((await shop.decide("refund", { amount: 90 })).outcome).toBe("allow");
});

test("a request expires before the approver's eyes", async ({ server, admin, signedIn }) => {
  const shop = await openShop(through(server, admin), { expires_in: "2s" });
  const page = await signedIn("approver", PHONE);
  const request = await openRequest(page, await shop.ask("send_email", EMAIL));
  await expect(request.getByRole("status")).toContainText("expired before it was approved");
  await expect(button(request, "Approve")).toHaveCount(0);
  await expectAccessible(page);
});

test("a flood is one card, cleared together", async ({ server, admin, signedIn }) => {
  const shop = await openShop(through(server, admin));
  for (const amount of [61, 62, 63, 64, 65]) await shop.ask("refund", { amount });
  const page = await signedIn("approver", PHONE);
  await page.goto("/inbox");
  await button(page.getByRole("region", { name: /5 requests/ }), "Answer together").tap();
  await page.getByRole("checkbox", { name: /for 65/ }).uncheck();
  await expectAccessible(page);
  await button(page, "Approve 4").tap();
  await expect(page.getByRole("article", { name: new RegExp(shop.agent) })).toContainText("for 65");
  expect((await shop.decide("refund", { amount: 64 })).outcome).toBe("allow");
});

test("keys on a desktop: move, approve, and reject with a note", async ({ server, admin, signedIn }) => {
  const shop = await openShop(through(server, admin));
  const [first, second] = [await shop.ask("send_email", EMAIL), await shop.ask("refund", { amount: 90 })];
  const page = await signedIn("approver");
  const request = await openRequest(page, second);
  await expect(page.getByRole("article", { name: /send_email/ })).toBeVisible();
  await page.keyboard.press("k");
  await expect(page).toHaveURL(new RegExp(first));
  await expect(button(request, "Approve")).toBeEnabled();
  await page.keyboard.press("a");

  await expect(page).toHaveURL(new RegExp(second));
  await expect(button(request, "Approve")).toBeEnabled();
  await page.keyboard.press("r");
  await page.keyboard.type("Refunded already.");
  await expect(button(request, "Send rejection")).toBeEnabled();
  await page.keyboard.press("Control+Enter");
  await expect(page.getByText("Rejected refund")).toBeVisible();
  expect((await shop.decide("refund", { amount: 90 })).reason).toContain("Refunded already.");
  expect((await shop.decide("send_email", EMAIL)).outcome).toBe("allow");
});

test("a flood that fills a page of the list hides no other agent's request", async ({ server, admin, signedIn }) => {
  const [rogue, other] = [await openShop(through(server, admin)), await openShop(through(server, admin))];
  await Promise.all(Array.from({ length: 100 }, (_, n) => rogue.ask("refund", { amount: 100 + n })));
  await other.ask("close_account", { customer: "behind the flood" });
  const page = await signedIn("approver", PHONE);
  await page.goto("/inbox");
  await expect(page.getByRole("region", { name: /100 requests/ })).toBeVisible();
  await expect(page.getByRole("article", { name: new RegExp(other.agent) })).toContainText("behind the flood");
});
