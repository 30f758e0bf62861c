import { parse } from "yaml";
import { draftOf } from "@/tests/server/catalogue/support";
import { expect, expectAccessible, test } from "./support/fixtures";

/** Opens a section or group, and gives what is in it. */
async function open(within, title) {
  const summary = within
    .locator("summary")
    .filter({ hasText: new RegExp(`^${title}`) })
    .first();
  await summary.click();
  return summary.locator("..");
}

async function add(box, text) {
  await box.fill(text);
  await box.press("Enter");
}

test("a whole policy is written with forms alone, and published", async ({ admin, signedIn }) => {
  await admin("POST /api/v1/policies", { body: { source: "# Kept\nagent: clerk\n" } });
  const page = await signedIn("author");
  await page.goto("/agents/clerk");
  const forms = page.getByRole("region", { name: "Policy forms" });

  await add(forms.getByLabel("Tool to add"), "refund");
  const inputs = await open(forms, "Arguments");
  await add(inputs.getByLabel("Argument to add"), "amount");
  await inputs.getByLabel("Type").selectOption("Number");
  await inputs.getByLabel("Required").check();
  const rule = forms.getByRole("group", { name: "Rule 1" });
  await rule.getByLabel("Add a condition").selectOption("amount");
  await rule.getByLabel("Value").fill("1,000");
  await expect(rule.getByRole("alert")).toContainText("number");
  await rule.getByLabel("Value").fill("1000");

  await (await open(forms, "Instructions")).getByLabel("AGENTS.md").fill("# Clerk\n\nBe brief.\n");
  const skills = await open(forms, "Skills");
  await add(skills.getByPlaceholder("Name"), "refunds");
  await skills.getByRole("textbox", { name: "refunds" }).fill("Check the order first.");
  await add((await open(forms, "Files it may read")).getByLabel("Deny"), "**/.env");
  await add((await open(forms, "Commands")).getByLabel("Low"), "git log *");
  await (await open(forms, "Hosts")).getByLabel("Otherwise").selectOption("high");
  const out = await open(await open(forms, "Filters"), "Going out");
  await out.getByRole("group", { name: "Block", exact: true }).getByLabel("card").check();
  await (await open(forms, "Approvals")).getByLabel("Expires in").fill("2h");
  await (await open(forms, "Limits")).getByLabel("Calls per day").first().fill("500");
  const tasks = await open(forms, "Task types");
  await add(tasks.getByPlaceholder("Name"), "careful");
  await tasks.getByLabel("Min tier").selectOption("high");
  const tests = await open(forms, "Tests");
  await tests.getByRole("button", { name: "Add a test" }).click();
  await (await open(tests, "Arguments")).getByLabel("Amount").fill("2000");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Review and publish" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Publish", exact: true }).click();
  await expect(page.getByText("Version 2 is live in production")).toBeVisible();
  const { source } = await draftOf({ admin }, "clerk");
  expect(source).toContain("# Kept");
  expect(parse(source)).toEqual({
    agent: "clerk",
    tools: {
      refund: {
        input: { type: "object", properties: { amount: { type: "number" } }, required: ["amount"] },
        rules: [{ tier: "medium", when: { amount: { max: 1000 } } }],
      },
    },
    instructions: "# Clerk\n\nBe brief.\n",
    skills: { refunds: "Check the order first." },
    read: { deny: ["**/.env"] },
    commands: { low: ["git log *"] },
    hosts: { otherwise: "high" },
    filters: { out: { block: ["card"] } },
    approvals: { expires_in: "2h" },
    limits: { calls_per_day: 500 },
    tasks: { careful: { min_tier: "high" } },
    tests: [{ tool: "refund", args: { amount: 2000 }, expect: "deny" }],
  });
});

test("the forms follow the YAML, whatever is typed there", async ({ admin, signedIn }) => {
  await admin("POST /api/v1/policies", { body: { source: "agent: mirror\n" } });
  const page = await signedIn("author");
  await page.goto("/agents/mirror");
  const forms = page.getByRole("region", { name: "Policy forms" });
  const yaml = page.getByRole("textbox", { name: "Policy", exact: true });
  const expiry = (await open(forms, "Approvals")).getByLabel("Expires in");

  await yaml.fill("agent: mirror\napprovals: { expires_in: 3h }\ntools: { Read: { tier: low } }\n");
  await expect(expiry).toHaveValue("3h");
  await open(forms, "Read");
  await yaml.fill("agent: mirror\napprovals: { expires_in: 4h\n");
  await expect(expiry).toBeDisabled();
  await yaml.fill(
    "agent: mirror\napprovals: 7\ntools: { Read: { input: 1, require: [], rules: [3, { when: { x: 1 } }] } }\n",
  );
  await expect(forms.getByRole("group", { name: "Condition on x" })).toBeVisible();
  await expiry.fill("5h");
  await expect(yaml).toContainText(/expires_in: "?5h/);
});

test("an auditor reads a long list to its end, and is offered nothing that edits", async ({ admin, signedIn }) => {
  const hosts = { low: Array.from({ length: 40 }, (_, n) => `host-${n}.example`) };
  await admin("POST /api/v1/policies", { body: { source: JSON.stringify({ agent: "roamer", hosts }) } });
  const page = await signedIn("auditor");
  await page.goto("/agents/roamer");
  const section = await open(page.getByRole("region", { name: "Policy forms" }), "Hosts");
  await open(section, "20 more");
  await expect(section.getByRole("listitem")).toHaveText(hosts.low);
  await expect(section.getByRole("button").or(section.getByRole("textbox"))).toHaveCount(0);
});
