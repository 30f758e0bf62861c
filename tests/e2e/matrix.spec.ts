import { existsSync, readFileSync } from "node:fs";
import { parse } from "yaml";
import { createClient } from "@/lib/client";
import { draftOf, importTools, review, setCells } from "@/tests/server/catalogue/support";
import { startAgent } from "@/tests/support/agent-process";
import { TRACKER_TOOLS } from "@/tests/support/tool-lists";
import { expect, expectAccessible, test } from "./support/fixtures";

const GITHUB = `${process.env.GATEHOUSE_CORPUS}/mcp-tools/github.json`;

const button = (within, name) => within.getByRole("button", { name, exact: true });
const region = (within, name) => within.getByRole("region", { name, exact: true });
const cell = (page, tool, agent) => page.getByRole("gridcell", { name: `${tool} for ${agent}:` });
const publish = (admin, agent) => admin("POST /api/v1/policies", { body: { source: `agent: ${agent}\n` } });

async function publishReviewed(page, version) {
  await button(page.getByRole("dialog"), "Publish").click();
  await expect(page.getByText(`Version ${version} is live in production`)).toBeVisible();
}

const LISTS = [
  {
    server: "tracker",
    text: JSON.stringify({ jsonrpc: "2.0", id: 1, result: { tools: TRACKER_TOOLS } }),
    plain: ["get_ticket", "list_tickets", "log_work"],
    read: { project: "web", number: 7 },
    guarded: "add_comment",
    argument: "project",
    write: { body: "Thanks" },
  },
  {
    server: "github",
    text: existsSync(GITHUB) && readFileSync(GITHUB, "utf8"),
    plain: ["list_issues", "list_branches", "list_commits", "get_me"],
    read: { owner: "acme", repo: "web" },
    guarded: "add_issue_comment",
    argument: "owner",
    write: { repo: "web", issue_number: 7, body: "Thanks" },
  },
];

for (const { server: name, text, plain, read, guarded, argument, write } of LISTS) {
  test(`the ${name} list is imported, granted, published and rolled back, and a runtime follows`, async ({
    server,
    admin,
    signedIn,
  }) => {
    test.skip(!text, "GATEHOUSE_CORPUS has no mcp-tools/github.json");
    const agent = `${name}-agent`;
    const [reader, writer] = [`${name}/${plain[0]}`, `${name}/${guarded}`];
    await publish(admin, agent);
    const { key } = await admin("POST /api/v1/keys", { body: { name, agents: [agent] } });
    const runtime = await startAgent({ url: server.url, key });
    try {
      const task = await runtime.task({ agent });
      const runs = async (tool, args) => !(await task.call(tool, args)).refused;
      const comment = (value) => runs(writer, { ...write, [argument]: value });
      expect([await runs(reader, read), await comment("acme"), await comment("other")]).toEqual([false, false, false]);
      await runtime.flush();

      const page = await signedIn("author");
      await page.goto("/tools");
      await button(page, "Import tools").click();
      const dataTransfer = await page.evaluateHandle(
        ([name, text]) => {
          const dropped = new DataTransfer();
          dropped.items.add(new File([`\uFEFF${text}`], `${name}.json`));
          return dropped;
        },
        [name, text],
      );
      await page.getByLabel("Tool list").dispatchEvent("drop", { dataTransfer });
      await expect(page.getByLabel("Tool list")).not.toBeEmpty();
      await button(page, "Import").click();
      await button(page, "Accept all").click();
      await button(page.getByRole("dialog"), "Accept").click();
      await page.getByRole("link", { name: "Open the matrix" }).click();

      await page.getByLabel("Search agents").fill(agent);
      await page.getByRole("columnheader", { name: agent }).click();
      for (const tool of plain) {
        await page.getByLabel("Search tools").fill(`${name}/${tool}`);
        await page.getByRole("rowheader", { name: new RegExp(`^${tool}\\b`) }).click();
      }
      await page.getByLabel("Search tools").fill(name);
      await expect(region(page, "Selected cells")).toContainText(`${plain.length} tools for 1 agent`);
      await button(region(page, "Selected cells"), "Low").click();
      await button(page, "Change the drafts").click();

      await cell(page, writer, agent).click();
      const rule = page.getByRole("group", { name: "Rule 1" });
      await rule.getByRole("radio", { name: "Low" }).check();
      await rule.getByLabel("Add a condition").selectOption(argument);
      await rule.getByLabel("Value").fill("acme");
      await button(page, "Grant in draft").click();
      await expect(cell(page, writer, agent)).toHaveAccessibleName(/Low, with conditions, unpublished$/);
      expect(runtime.ran).toEqual([]);

      await button(page, "Review 1 draft").click();
      const dialog = page.getByRole("dialog");
      for (const tool of [...plain, guarded]) await expect(region(dialog, "Wider")).toContainText(`${name}/${tool}`);
      await expect(region(dialog, "Recorded calls")).toContainText("2 of 3 calls");
      await expect(region(dialog, "Recorded calls").locator("summary")).toHaveText([/Deny\s*Low/, /Deny\s*Low/]);
      await publishReviewed(page, 2);
      await expect(cell(page, writer, agent)).toHaveAccessibleName(/Low, with conditions$/);
      await page.goto(`/agents/${agent}?tab=versions`);
      await expect(page.getByText("Loaded by 1 of 1 runtime")).toBeVisible();
      expect([await runs(reader, read), await comment("acme"), await comment("other")]).toEqual([true, true, false]);

      await page.getByRole("link", { name: "Version 1" }).click();
      await button(page, "Roll back to this version").click();
      await expect(region(page.getByRole("dialog"), "Narrower")).toContainText(writer);
      await publishReviewed(page, 3);
      await expect.poll(() => runs(reader, read)).toBe(false);
      expect(await comment("acme")).toBe(false);
    } finally {
      await runtime.stop();
    }
  });
}

test("the keyboard alone sets cells, selects a range and builds a condition on a list", async ({ admin, signedIn }) => {
  await importTools({ admin }, "keys");
  await review({ admin }, "keys");
  for (const agent of ["typist-1", "typist-2"]) await publish(admin, agent);
  const page = await signedIn("author");
  await page.goto("/matrix?group=keys&agents=typist");
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.getByLabel("Search tools").press("ArrowDown");
  await press("l", "ArrowDown", "h", "ArrowDown", "Shift+ArrowDown", "Shift+ArrowRight", "d");
  await button(page, "Change the drafts").press("Enter");
  await expect(cell(page, "keys/get_ticket", "typist-2")).toHaveAccessibleName(/Deny/);
  await expect(cell(page, "keys/add_comment", "typist-1")).toHaveAccessibleName(/Low/);
  await expect(cell(page, "keys/attach_link", "typist-1")).toHaveAccessibleName(/High/);
  await expect(page.getByRole("grid")).toBeFocused();
  await expectAccessible(page);

  await press("Control+End", "Enter");
  await expect(page.getByRole("radio", { name: "Medium" })).toBeFocused();
  const required = page.getByRole("group", { name: "Always required" });
  await required.getByLabel("Add a condition").selectOption("entries.hours");
  await required.getByLabel("Value").fill("7.5");
  await expect(required.getByRole("alert")).toHaveText("Choose one of the two.");
  await required.getByRole("radio", { name: "Deny the call" }).press("Space");
  await expectAccessible(page);
  await required.getByLabel("Value").press("Enter");
  await expect(page.getByRole("grid")).toBeFocused();
  expect(parse((await draftOf({ admin }, "typist-2")).source).tools["keys/log_work"]).toMatchObject({
    tier: "medium",
    require: { "entries.hours": { max: 7.5, if_absent: false } },
  });

  await button(page, "Export CSV").click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("With the drafts").click()]);
  expect(readFileSync(await download.path(), "utf8")).toContain('"Medium with conditions"');
});

test("on a phone, a cell that someone else changes meanwhile is not overwritten unseen", async ({
  admin,
  signedIn,
}) => {
  await publish(admin, "pocket");
  const page = await signedIn("author", { screen: "phone" });
  await page.goto("/matrix?agents=pocket&q=read_file");
  await cell(page, "read_file", "pocket").tap();
  await page.getByRole("radio", { name: "Low" }).tap();
  await setCells({ admin }, ["pocket"], ["read_file"], "deny");
  await expect(page.getByText("Someone else has just changed this cell")).toBeVisible();
  await button(page, "Keep mine").tap();
  await button(page, "Save to draft").tap();
  await expect(cell(page, "read_file", "pocket")).toHaveAccessibleName(/Low, unpublished/);
  await expectAccessible(page);
});

test("a reported change waits with its diff, and accepting it offers to update the drafts", async ({
  server,
  admin,
  signedIn,
}) => {
  const [tool] = TRACKER_TOOLS;
  await importTools({ admin }, "drift", [tool]);
  await review({ admin }, "drift");
  await publish(admin, "drifter");
  await setCells({ admin }, ["drifter"], ["drift/get_ticket"], "low");
  const { key } = await admin("POST /api/v1/keys", { body: { name: "gateway", agents: ["drifter"] } });
  const body = { server: "drift", tools: [{ ...tool, description: "Reads <b>any</b> ticket." }] };
  await createClient({ url: server.url, key })("POST /api/v1/catalogue/reports", { body });

  const page = await signedIn("author");
  await page.goto("/tools?tab=review");
  await expect(region(page, "drift/get_ticket")).toContainText(/-Reads one ticket\.\+Reads <b>any<\/b> ticket\./);
  await button(page, "Accept drift/get_ticket").click();
  await button(page, "Update the drafts").click();
  await expect(page.getByText("1 draft updated")).toBeVisible();
  expect((await draftOf({ admin }, "drifter")).source).toContain("Reads <b>any</b> ticket.");

  await page.getByRole("tab", { name: "Catalogue" }).click();
  await page.getByLabel("Search tools").fill("drift");
  await page.getByLabel("Select drift/get_ticket").check();
  await button(page, "Change…").click();
  await page.getByRole("menuitem", { name: "Mark as not needed" }).click();
  await expect(page.getByRole("row", { name: /drift\/get_ticket/ })).toContainText("Not needed");
  await button(page, "drift/get_ticket").click();
  await page.getByLabel("What project names").selectOption("A URL");
  await button(page, "Confirm and save").click();
  await expect(button(page, "Update the drafts")).toBeVisible();
});

test("a selection too large for one request reaches every agent, and is published in one review", async ({
  admin,
  signedIn,
}) => {
  const agents = Array.from({ length: 22 }, (_, n) => `herd-${n}`);
  await Promise.all(agents.map((agent) => publish(admin, agent)));
  const page = await signedIn("author");
  await page.goto("/matrix?agents=herd&q=http_request");
  await page.getByRole("grid").press("Control+a");
  await page.keyboard.press("h");
  await button(page, "Change the drafts").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  const { items } = await admin("GET /api/v1/drafts");
  expect(items.filter(({ agent }) => agents.includes(agent))).toHaveLength(22);
  await page.getByRole("grid").press("End");
  await expect(cell(page, "http_request", "herd-21")).toBeInViewport();
  await expect(cell(page, "http_request", "herd-0")).toHaveCount(0);

  const append = (agent, path, value) =>
    admin("POST /api/v1/drafts/edits", {
      body: { environment: "production", drafts: [{ agent, edits: [{ op: "append", path, value }] }] },
    });
  await append("herd-1", ["tests"], { tool: "read_file", args: { path: "a" }, expect: "low" });
  await append("herd-2", ["hosts", "low"], "stowaway.example");
  await page.getByRole("button", { name: /^Review \d+ drafts$/ }).click();
  const dialog = page.getByRole("dialog");
  const row = (agent) => dialog.getByRole("listitem", { name: agent, exact: true });
  await expect(region(dialog, "Wider")).toContainText(/stowaway\.example.*For herd-2.*http_request.*For 21 agents/);
  await expect(row("herd-1")).toContainText("1 test fails");
  await expectAccessible(page);

  await dialog.getByLabel("Include all").uncheck();
  for (const agent of agents.slice(0, 6)) await row(agent).getByRole("checkbox").check();
  await row("herd-5").getByRole("checkbox").press("Enter");
  await append("herd-3", ["hosts", "low"], "unreviewed.example");
  await admin("POST /api/v1/policies", { body: { source: "agent: herd-4\ndescription: From Git\n" } });
  await dialog.getByLabel("Message").fill("Let the herd ask");
  await button(dialog, "Publish 5 drafts").click();
  await expect(page.getByText("4 drafts published to production")).toBeVisible();
  await expect(row("herd-4")).toContainText(/version 2/i);
  const latest = (name) => admin("GET /api/v1/agents/{name}/versions/{version}", { params: { name, version: 2 } });
  expect(await latest("herd-3")).toMatchObject({
    message: "Let the herd ask",
    source: expect.not.stringContaining("unreviewed"),
  });
  expect((await latest("herd-4")).source).not.toContain("http_request");

  await button(dialog, "Discard…").click();
  await button(page.getByRole("dialog", { name: "Discard 2 drafts?" }), "Discard").click();
  await expect(page.getByText("2 drafts discarded")).toBeVisible();
  const left = (await admin("GET /api/v1/drafts")).items
    .map(({ agent }) => agent)
    .filter((agent) => agents.includes(agent));
  expect(left.sort()).toEqual(["herd-3", ...agents.slice(6)].sort());
});

test("where a second person is needed, drafts are proposed together, and only someone else can publish them together", async ({
  signedIn,
  admin,
}) => {
  const [environment, agents] = ["paired", ["pair-1", "pair-2"]];
  await admin("POST /api/v1/environments", { body: { name: environment } });
  for (const agent of agents)
    await admin("POST /api/v1/policies", { body: { source: `agent: ${agent}\n`, environment } });
  await admin("PATCH /api/v1/environments/{name}", { params: { name: environment }, body: { second_person: true } });
  const edits = [{ op: "append", path: ["hosts", "low"], value: "docs.example" }];
  await admin("POST /api/v1/drafts/edits", {
    body: { environment, drafts: agents.map((agent) => ({ agent, edits })) },
  });

  const page = await signedIn("author");
  await page.goto(`/matrix?env=${environment}`);
  await button(page, "Review 2 drafts").click();
  await button(page.getByRole("dialog"), "Propose 2 drafts").click();
  await expect(page.getByText("2 drafts proposed")).toBeVisible();
  const proposed = (await admin("GET /api/v1/proposals")).items.filter((item) => item.environment === environment);
  expect(proposed.map(({ agent }) => agent).sort()).toEqual(agents);
  for (const name of agents) {
    expect((await admin("GET /api/v1/agents/{name}/versions", { params: { name } })).items).toHaveLength(1);
  }

  await page.goto("/agents");
  await expect(button(page, "Review proposal")).toHaveCount(2);
  await expect(button(page, "Review all the proposals")).toBeHidden();
  const second = await signedIn("admin");
  await second.goto("/agents");
  await button(second, "Review proposal").first().press("Enter");
  await expect(region(second, "Wider")).toBeVisible();
  // The focus must not start on Decline, where this would throw the proposal away.
  await second.keyboard.press("Enter");
  await second.keyboard.press("Escape");
  await button(second, "Review all the proposals").click();
  await expect(region(second, "Wider")).toContainText(/docs\.example.*For pair-1, pair-2/);
  await button(second, "Publish 2 proposals").click();
  await expect(second.getByText("2 proposals published to paired")).toBeVisible();
  for (const name of agents) {
    const published = await admin("GET /api/v1/agents/{name}/versions/{version}", { params: { name, version: 2 } });
    expect(published.source).toContain("docs.example");
  }
});
