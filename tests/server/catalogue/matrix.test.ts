import { beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { refusalOf } from "@/tests/support/actors";
import { useApi } from "@/tests/support/api";
import { draftOf, importTools, review, setCells } from "./support";

const api = useApi();
const COMMENT = "tracker/add_comment";

beforeAll(async () => {
  await importTools(api, "tracker");
  await review(api, "tracker");
  await importTools(api, "unreviewed");
});

async function cellOf(agent, tool) {
  const { tools, agents, cells } = await api.admin("GET /api/v1/matrix");
  return (
    cells[agents.find(({ name }) => name === agent).cells[tools.findIndex(({ name }) => name === tool)]] ?? {
      tiers: [],
      conditions: false,
      edited: false,
    }
  );
}
const entryOf = async (agent, tool) => parse((await draftOf(api, agent)).source).tools[tool];

test("a bulk edit gathers in drafts, keeps comments, and publishes as it is", async () => {
  await api.publish("# Keep me\nagent: one\n");
  await api.publish({ agent: "two" });
  await setCells(api, ["one", "two"], [COMMENT, "read_file"], "medium");
  expect(await cellOf("two", COMMENT)).toEqual({ tiers: ["medium"], conditions: false, edited: true });
  const { source } = await draftOf(api, "one");
  expect(source).toContain("# Keep me");
  await api.publish(source);
  expect(await cellOf("one", "read_file")).toEqual({ tiers: ["medium"], conditions: false, edited: false });
  await setCells(api, ["one"], [COMMENT], "none");
  expect(await cellOf("one", COMMENT)).toEqual({ tiers: [], conditions: false, edited: true });
});

test("setting a tier loses no condition, even by way of deny", async () => {
  await api.publish({ agent: "careful" });
  const require = { project: { equals: "web" } };
  const secret = { when: { body: { matches: "secret" } }, tier: "deny" };
  const short = { when: { body: { prefix: "Re:" } }, tier: "low" };
  await setCells(api, ["careful"], [COMMENT], { require, rules: [short, secret] });
  await setCells(api, ["careful"], [COMMENT], "deny");
  expect((await cellOf("careful", COMMENT)).tiers).toEqual(["deny"]);
  await setCells(api, ["careful"], [COMMENT], "high");
  expect(await entryOf("careful", COMMENT)).toMatchObject({ require, rules: [{ ...short, tier: "high" }, secret] });
  expect(await cellOf("careful", COMMENT)).toMatchObject({ tiers: ["high"], conditions: true });
});

test("a tool that only a policy defines is copied without that policy's grant", async () => {
  const input = { type: "object", properties: { id: { type: "string" } } };
  await api.publish({ agent: "lender", tools: { lookup: { input, tier: "low", extra_args: "allow" } } });
  await api.publish({ agent: "borrower" });
  await setCells(api, ["borrower"], ["lookup"], "high");
  expect(await entryOf("borrower", "lookup")).toEqual({ tier: "high", input });
});

test("a refused edit names its cause and changes nothing", async () => {
  await api.publish({ agent: "still" });
  const refused = async (...edit) => (await refusalOf(setCells(api, ...edit))).message;
  expect(await refused(["still"], [COMMENT, "unreviewed/get_ticket"], "low")).toContain("not accepted");
  expect(await refused(["still", "typo"], [COMMENT], "low")).toContain("no agent named typo");
  expect(await refused(["still"], [COMMENT], { tier: "low", require: { body: { max: 1 } } })).toContain("a number");
  expect(await refused(["a", "b", "c"], new Array(1000).fill(COMMENT), "low")).toContain("2,000 cells");
  const body = { agents: [{ name: "still", revision: "stale" }], tools: [COMMENT], set: "low" };
  expect((await refusalOf(api.admin("POST /api/v1/matrix/edits", { body }))).status).toBe(409);
  expect((await draftOf(api, "still")).changed).toBe(false);
});

test("a draft with a syntax error shows its live cells", async () => {
  await api.publish({ agent: "broken", tools: { read_file: { tier: "low" } } });
  const { revision } = await draftOf(api, "broken");
  const params = { environment: "production", agent: "broken" };
  await api.admin("PUT /api/v1/drafts/{environment}/{agent}", { params, body: { source: "tools: [", revision } });
  expect(await cellOf("broken", "read_file")).toEqual({ tiers: ["low"], conditions: false, edited: false });
  expect((await refusalOf(setCells(api, ["broken"], ["read_file"], "high"))).message).toContain("Correct the draft");
});

test("the CSV holds what is live unless asked, and a formula stays text", async () => {
  await api.publish({ agent: "sheet", tools: { "=SUM(A1)": { tier: "low", group: '@x,"y"' } } });
  await setCells(api, ["sheet"], ["=SUM(A1)"], "high");
  const rowIn = async (of) => {
    const csv = await (await api.admin.raw("GET /api/v1/matrix/export", { query: { of } })).text();
    return csv.split("\r\n").find((line) => line.includes("SUM"));
  };
  expect(await rowIn(undefined)).toMatch(/^"'=SUM\(A1\)","'@x,""y""","no",.*"Low"/);
  expect(await rowIn("drafts")).toContain('"High"');
});

test("a description reaches the policy exactly, since the gateway compares the two", async () => {
  const description = " a\r\n\tb: #c \0 \ud800 \u2028\u0085\ufeff \n\n";
  await importTools(api, "exact", [{ name: "tool", description, inputSchema: {} }]);
  await review(api, "exact");
  await api.publish("agent: exact\n");
  await setCells(api, ["exact"], ["exact/tool"], "low");
  await api.publish((await draftOf(api, "exact")).source);
  const { live } = await api.admin("GET /api/v1/matrix/cell", { query: { agent: "exact", tool: "exact/tool" } });
  expect(live.description).toBe(description);
});
