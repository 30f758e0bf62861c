import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createClient } from "@/lib/client";
import { verifyExport } from "@/lib/ledger/verify-export";
import { clusterUrl } from "@/lib/server/platform/postgres/cluster-folder";
import { withConnection } from "@/lib/server/platform/postgres/connect";
import { notes, writerFor } from "@/tests/server/audit/support";
import { postgresOf } from "@/tests/support/processes";
import { expect, expectAccessible, test } from "./support/fixtures";

function writerOn({ url }, admin) {
  return writerFor({
    publish: (policy) => admin("POST /api/v1/policies", { body: { source: JSON.stringify(policy) } }),
    async runtimeKey(agents) {
      const { key } = await admin("POST /api/v1/keys", { body: { name: "test", agents } });
      return { client: createClient({ url, key }) };
    },
  });
}

const denied = (tool) => ({ type: "decision", tool, call_id: tool, outcome: "deny", tier: "deny", version: 1 });

async function downloadBy(page, control) {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return download.path();
}

test("a timeline grows as it runs, flags the unplanned, links on and exports", async ({ server, admin, signedIn }) => {
  const writer = await writerOn(server, admin);
  const page = await signedIn("auditor");
  await page.goto(`/requests/${writer.request_id}`);
  await expect(page.getByRole("heading", { name: /Nothing is logged/ })).toBeVisible();

  await writer.push({ type: "input", text: "Find my order" }, { type: "plan", steps: [{ tool: "get_order" }] });
  const rows = page.getByRole("list", { name: "Timeline" }).getByRole("button");
  await expect(rows).toHaveCount(2);
  await writer.push(
    { ...denied("drop_database"), reason: "<b>Never</b>" },
    { type: "input", text: "Help out", request_id: "child/1", parent_request_id: writer.request_id },
  );
  await expect(rows).toHaveText([/^Input/, /^Plan/, /^Decision drop_database.*Denied.*Unplanned/]);
  await expect(page.getByRole("list", { name: "The agent's plan" })).toContainText("Not tried");

  await rows.nth(1).click();
  await expect(page).toHaveURL(/event=/);
  await page.keyboard.press("ArrowDown");
  await expect(rows.nth(2)).toBeFocused();
  await page.reload();
  const details = page.getByRole("region", { name: "Event details" });
  await expect(details).toContainText("<b>Never</b>");
  await expect(details.getByRole("link", { name: "shop, version 1" })).toHaveAttribute(
    "href",
    "/agents/shop?version=1",
  );
  await expectAccessible(page);

  await page.getByRole("button", { name: "Export" }).click();
  const file = await downloadBy(page, page.getByRole("menuitem", { name: /JSON Lines/ }));
  expect(await verifyExport(readFileSync(file, "utf8").split("\n"))).toMatchObject({ ok: true, events: 3 });

  await page.getByRole("list", { name: "Sub-agents" }).getByRole("link").click();
  await expect(page.getByRole("heading", { name: "Help out" })).toBeVisible();
  await expect(page.getByRole("link", { name: "Started by another request" })).toBeVisible();
});

test("on a phone, a link into 10,000 events opens its event and draws few rows", async ({
  server,
  admin,
  signedIn,
}) => {
  const writer = await writerOn(server, admin);
  const events = notes(10_000).map(writer.event);
  while (events.length > 0) await writer.send(events.splice(0, 5000));
  const page = await signedIn("approver", { screen: "phone" });
  await page.goto(`/requests/${writer.request_id}?event=${writer.stream}:9000`);
  await expect(page.getByRole("dialog")).toContainText("note 9000");
  await page.getByRole("button", { name: "Close" }).click();
  const rows = page.getByRole("list", { name: "Timeline" }).getByRole("button");
  await expect(rows.filter({ hasText: "note 9000" })).toBeInViewport();
  expect(await rows.count()).toBeLessThan(100);
});

test("a search lives in the address, finds text and tails", async ({ server, admin, signedIn }) => {
  const writer = await writerOn(server, admin);
  await writer.push({ ...denied("ancient"), time: "2020-01-01T00:00:00Z", reason: "A needle" });
  const page = await signedIn("auditor");
  await page.goto("/audit");
  await page.getByRole("searchbox").fill("needle");
  await page.keyboard.press("Enter");
  const rows = page.getByRole("list", { name: "Events" }).getByRole("button");
  await expect(rows).toHaveText([/ancient/]);

  await page.getByRole("searchbox").clear();
  await page.getByRole("button", { name: "Filter", exact: true }).click();
  await page.getByLabel("Tool").fill("wipe");
  await page.getByLabel("Outcome").selectOption("Denied");
  await page.getByRole("button", { name: "Apply" }).click();
  await page.getByLabel("Live").click();
  await expect(page).toHaveURL("/audit?tool=wipe&outcome=deny&live=on");
  await expect(page.getByText("No event matches")).toBeVisible();
  await writer.push(denied("other"), denied("wipe"));
  await expect(rows).toHaveText([/wipe/]);
  await rows.click();
  await page.getByRole("link", { name: "Open the timeline" }).click();
  await expect(page.getByRole("region", { name: "Event details" })).toContainText("wipe");
});

test("an admin sets retention, sees what is missing and catches an edit", async ({ server, admin, signedIn }) => {
  const writer = await writerOn(server, admin);
  await writer.push({ seq: 1, type: "result", tool: "rogue" }, { seq: 4 });
  const page = await signedIn("admin");
  await page.goto("/audit/retention");
  await page.getByRole("button", { name: "Change" }).click();
  await page.getByLabel("Days").fill("400");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("heading", { name: /at least 400 days/ })).toBeVisible();

  await page.getByRole("link", { name: "Integrity" }).click();
  await expect(page.getByRole("region", { name: "Gaps" })).toContainText("No. 2 to 3");
  const kept = await downloadBy(page, page.getByRole("link", { name: "Download a checkpoint" }));
  await page.locator("input[type=file]").setInputFiles(kept);
  await expect(page.getByText("The log is intact")).toBeVisible();
  await expect(page.getByRole("region", { name: "Executions with no decision" })).toContainText("rogue", {
    timeout: 20_000,
  });

  const url = clusterUrl(join(server.dataFolder, "postgres"), postgresOf(server.dataFolder).socketFolder);
  const edit = `SET session_replication_role = replica; UPDATE events SET body = '{}' WHERE tool = 'rogue'`;
  await withConnection(url, (client) => client.query(edit));
  await page.getByRole("button", { name: "Verify the log" }).click();
  await expect(page.getByText(`${writer.stream}:1: altered`)).toBeVisible();
  await expectAccessible(page);
});
