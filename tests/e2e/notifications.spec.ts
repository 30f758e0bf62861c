import { Webhook } from "standardwebhooks";
import { pushSubscriber, startReceiver } from "@/tests/support/receivers";
import { expect, expectAccessible, PASSWORD, test } from "./support/fixtures";

test.use({ serverEnv: { GATEHOUSE_NOTIFY_PRIVATE_ADDRESSES: "127.0.0.1" } });

let receiver;
test.beforeEach(async () => {
  receiver = await startReceiver();
});
test.afterEach(() => receiver.close());

/** Chromium would subscribe with Google's push service. This stands in for that one step. */
function subscribeLocally(subscription) {
  const local = { ...subscription, toJSON: () => subscription, unsubscribe: async () => true };
  PushManager.prototype.getSubscription = async () => (localStorage.subscribed ? local : null);
  PushManager.prototype.subscribe = async () => {
    localStorage.subscribed = "yes";
    return local;
  };
}

test("an admin adds a webhook, tests it and reads the log", async ({ signedIn }) => {
  const page = await signedIn("admin");
  await page.goto("/settings/notifications");
  await page.getByRole("button", { name: "Add channel" }).click();
  await page.getByLabel("Type").selectOption("webhook");
  await page.getByLabel("Name").fill("Pager");
  await page.getByLabel("Webhook address").fill("pager.example.com");
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await expect(page.getByText("Must be an address that starts with https://")).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Webhook address").fill(receiver.url);
  await page.getByRole("button", { name: "Add", exact: true }).click();
  const secret = await page.getByText(/^whsec_/).textContent();
  await page.getByRole("button", { name: "Done" }).click();

  await page.getByRole("button", { name: "Test Pager" }).click();
  await expect(page.getByRole("row", { name: /To Pager/ })).toContainText("Sent");
  expect(new Webhook(secret).verify(receiver.requests[0].body, receiver.requests[0].headers).type).toBe("test");

  receiver.answer = (response) => response.writeHead(500).end();
  await page.getByRole("button", { name: "Test Pager" }).click();
  const channels = page.getByRole("list", { name: "Channels" });
  await expect(channels).toContainText("The receiver answered 500.");
  await page.getByRole("button", { name: "Edit Pager" }).click();
  await page.getByLabel("Send through this channel").uncheck();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(channels).toContainText("Off");
  await expectAccessible(page);
});

test("a push is shown, replaced, and opens its page by way of signing in", async ({ signedIn, server }) => {
  const page = await signedIn("approver", { screen: "phone", permissions: ["notifications"] });
  const context = page.context();
  const { subscription, decrypt } = pushSubscriber(receiver.url);
  await context.addInitScript(subscribeLocally, subscription);
  const devTools = await context.newCDPSession(page);
  const registered = new Promise((resolve) =>
    devTools.on("ServiceWorker.workerRegistrationUpdated", ({ registrations: [first] }) => first && resolve(first)),
  );
  await devTools.send("ServiceWorker.enable");

  await page.goto("/settings/notifications");
  await page.getByRole("button", { name: "Turn on for this device" }).click();
  await expect(page.getByRole("list", { name: "Devices" })).toContainText("This device");
  await expect(page.getByRole("heading", { name: "Channels" })).toBeHidden();
  await expectAccessible(page);
  await page.getByRole("button", { name: /^Test / }).click();
  await expect.poll(() => receiver.requests.length).toBe(1);

  const { registrationId } = await registered;
  const deliver = (push) =>
    devTools.send("ServiceWorker.deliverPushMessage", {
      origin: server.url,
      registrationId,
      data: JSON.stringify(push),
    });
  const [worker] = context.serviceWorkers();
  // Asking for the notifications while one is being shown makes Chromium forget it, so each is awaited first.
  await worker.evaluate(() => {
    const show = registration.showNotification.bind(registration);
    self.shown = 0;
    registration.showNotification = (...given) => show(...given).then(() => self.shown++);
  });
  const push = decrypt(receiver.requests[0]);
  for (const [index, title] of [push.title, "Reminder"].entries()) {
    await deliver({ ...push, title });
    await expect.poll(() => worker.evaluate(() => self.shown)).toBe(index + 1);
    expect(
      await worker.evaluate(async () => (await registration.getNotifications()).map(({ title }) => title)),
    ).toEqual([title]);
  }

  // Only a real tap lets a worker open or focus a window, so the test notes which it asks for.
  const tap = () =>
    worker.evaluate(async () => {
      self.tapped ??= (await registration.getNotifications())[0];
      return new Promise((resolve) => {
        clients.openWindow = async (url) => resolve({ open: url });
        WindowClient.prototype.focus = async function () {
          resolve({ focus: this.url });
        };
        dispatchEvent(
          Object.assign(new NotificationEvent("notificationclick", { notification: self.tapped }), { waitUntil() {} }),
        );
      });
    });
  const target = `${server.url}/settings/notifications`;
  expect(await tap()).toEqual({ focus: target });
  await page.goto("/sign-in");
  await context.clearCookies();
  expect(await tap()).toEqual({ open: target });

  await page.goto(target);
  await page.getByLabel("Email").fill("approver@example.com");
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Sign in", exact: true }).click();
  await expect(page).toHaveURL(target);
  await page.getByRole("button", { name: /^Remove / }).click();
  await expect(page.getByRole("button", { name: "Turn on for this device" })).toBeVisible();
});

test("the app can be installed, and caches only its offline page", async ({ signedIn }) => {
  const page = await signedIn("auditor", { screen: "phone" });
  await page.goto("/settings/notifications");
  await page.evaluate(() => navigator.serviceWorker.ready);
  await page.reload();
  await expect(page.getByText("Push is off on all your devices")).toBeVisible();

  const devTools = await page.context().newCDPSession(page);
  const { installabilityErrors } = await devTools.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
  const cached = await page.evaluate(async () => {
    const all = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
    return all.flat().map(({ url }) => new URL(url).pathname);
  });
  expect(cached).toEqual(["/offline.html"]);

  await page.context().setOffline(true);
  await page.goto("/settings/account");
  await expect(page.getByRole("heading", { name: "Can't reach Gatehouse" })).toBeVisible();
  await expectAccessible(page);
  await page.context().setOffline(false);
  await page.getByRole("link", { name: "Try again" }).click();
  await expect(page.getByRole("heading", { name: "Personal tokens" })).toBeVisible();
});

test("an iPhone is told to add the app to its Home Screen", async ({ signedIn }) => {
  const page = await signedIn("auditor", { screen: "phone" });
  await page.addInitScript(() => {
    delete window.PushManager;
    navigator.standalone = false;
  });
  await page.goto("/settings/notifications");
  await expect(page.getByText("choose Share, then Add to Home Screen")).toBeVisible();
});
