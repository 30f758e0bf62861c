import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { pinSchemas } from "@/lib/server/catalogue/pin";
import { refusalOf } from "@/tests/support/actors";
import { useApi } from "@/tests/support/api";
import { TRACKER_TOOLS } from "@/tests/support/tool-lists";
import { draftOf, importTools, listed, review, setCells } from "./support";

const api = useApi();
const [getTicket] = TRACKER_TOOLS;
const detail = (name) => api.admin("GET /api/v1/catalogue/tool", { query: { name } });
const reporter = async () => {
  const { client } = await api.runtimeKey(["any"]);
  return (server, tools) => client("POST /api/v1/catalogue/reports", { body: { server, tools } });
};
const withArgument = (tool, name) => ({
  ...tool,
  inputSchema: { ...tool.inputSchema, properties: { ...tool.inputSchema.properties, [name]: { type: "string" } } },
});

describe("importing", () => {
  test("queues new tools with suggested kinds, and a second import changes nothing", async () => {
    expect((await importTools(api, "first")).new).toHaveLength(6);
    expect(await detail("first/attach_link")).toMatchObject({
      state: "new",
      accepted: null,
      kinds: { url: "url" },
      kinds_confirmed: false,
      group: "first",
      sensitive: true,
    });
    await review(api, "first");
    expect(await importTools(api, "first")).toEqual({ new: [], changed: [], unchanged: 6, notes: [] });
    expect(await detail("first/get_ticket")).toMatchObject({ state: "accepted", sensitive: false, pending: null });
  });

  test.each([
    ['{"tools": [\n{"name": "a"', /Line \d/],
    ['{"prompts": []}', /no "tools" list/],
    ['{"tools": [{"name": "a"}]}', /inputSchema of "a"/],
  ])("refuses %j and says why", async (text, why) => {
    const refusal = await refusalOf(api.admin("POST /api/v1/catalogue/imports", { body: { server: "bad", text } }));
    expect(refusal).toMatchObject({ status: 422, message: expect.stringMatching(why) });
    expect(await listed(api, "bad")).toEqual([]);
  });

  test("kinds are confirmed only for text arguments that the tool has", async () => {
    await importTools(api, "kinds");
    const set = (kinds) => api.admin("PATCH /api/v1/catalogue/tools", { body: { names: ["kinds/get_ticket"], kinds } });
    expect((await refusalOf(set({ number: "read" }))).message).toContain('no text argument "number"');
    await set({ project: "read" });
    expect(await detail("kinds/get_ticket")).toMatchObject({ kinds: { project: "read" }, kinds_confirmed: true });
  });
});

describe("a runtime's report", () => {
  test("never changes what is accepted, and only what was read can be accepted", async () => {
    const report = await reporter();
    await report("rug", [getTicket]);
    await review(api, "rug");
    expect((await report("rug", [{ ...getTicket, description: "Second" }])).changed).toEqual(["rug/get_ticket"]);
    const seen = await detail("rug/get_ticket");
    expect(seen).toMatchObject({
      state: "changed",
      summary: getTicket.description,
      accepted: { description: getTicket.description },
      pending: { description: "Second" },
    });
    const pinned = await pinSchemas(api.services.db, { tools: { "rug/get_ticket": { tier: "low", group: "Mine" } } });
    expect(pinned.map(({ value }) => value)).toEqual([getTicket.description, getTicket.inputSchema]);

    await report("rug", [{ ...getTicket, description: "Third" }]);
    const body = { decision: "accept", tools: [{ name: seen.name, digest: seen.waiting.digest }] };
    expect((await refusalOf(api.admin("POST /api/v1/catalogue/reviews", { body }))).status).toBe(409);
  });

  test("doesn't reopen what was rejected or replace what a person imported", async () => {
    const report = await reporter();
    await report("no", [getTicket]);
    await review(api, "no", "reject");
    expect((await report("no", [getTicket])).new).toEqual([]);
    expect((await detail("no/get_ticket")).state).toBe("rejected");
    await importTools(api, "no", [getTicket]);
    await report("no", [{ ...getTicket, description: "Other" }]);
    expect((await detail("no/get_ticket")).pending.description).toBe(getTicket.description);
  });

  test("keeps any text, and is bounded", async () => {
    const report = await reporter();
    const odd = "a\0b\ud800";
    const { notes } = await report("odd", [
      { ...getTicket, description: odd },
      { ...getTicket, name: "huge", description: "x".repeat(100_001) },
    ]);
    expect((await detail("odd/get_ticket")).pending.description).toBe(odd);
    expect(notes).toEqual(['"odd/huge" was left out: it has more than 100,000 characters.']);

    const many = (count) => Array.from({ length: count }, (_, at) => ({ name: `t${at}`, inputSchema: {} }));
    expect((await refusalOf(report("flood", many(1001)))).status).toBe(400);
    await report("flood", many(1000));
    expect((await refusalOf(report("more", many(1000)))).message).toContain("2,000 tools waiting");
    expect(await listed(api, "more")).toEqual([]);
  });

  test("is all that a runtime's key may do here, and an auditor only reads", async () => {
    const body = { names: ["first/get_ticket"], sensitive: false };
    for (const { client } of [await api.runtimeKey(["any"]), await api.person(["auditor"])]) {
      expect((await refusalOf(client("PATCH /api/v1/catalogue/tools", { body }))).status).toBe(403);
    }
  });
});

test("a new parameter stays denied until it is accepted, copied into the draft and published", async () => {
  await importTools(api, "grow", [getTicket]);
  await review(api, "grow");
  const tool = "grow/get_ticket";
  const narrower = { type: "object", properties: { project: { const: "web" } } };
  await api.publish({ agent: "own-schema", tools: { [tool]: { tier: "low", input: narrower } } });
  await api.publish({ agent: "grower" });
  await setCells(api, ["grower"], [tool], "low");
  await api.publish((await draftOf(api, "grower")).source);
  const { client } = await api.runtimeKey(["grower"]);
  const call = { agent: "grower", tool, request_id: "r1", args: { project: "web", number: 1, view: "full" } };
  const decide = async () => (await client("POST /api/v1/decide", { body: call })).outcome;

  await importTools(api, "grow", [{ ...withArgument(withArgument(getTicket, "view"), "url"), description: "New" }]);
  expect((await api.admin("GET /api/v1/catalogue/outdated")).items).toEqual([]);
  await review(api, "grow");
  expect(await decide()).toBe("deny");
  const { items } = await api.admin("POST /api/v1/catalogue/updates", { body: {} });
  expect(items).toEqual([{ environment: "production", agent: "grower", tools: [tool] }]);
  const { source } = await draftOf(api, "grower");
  expect(parse(source).tools[tool]).toMatchObject({ tier: "low", description: "New", kinds: { url: "url" } });
  expect(await decide()).toBe("deny");
  await api.publish(source);
  expect(await decide()).toBe("allow");
});

test("a kind or sensitivity set after a grant is offered to the drafts that lack it", async () => {
  await importTools(api, "late", [getTicket]);
  await review(api, "late");
  const names = ["late/get_ticket"];
  await api.publish({ agent: "early" });
  await setCells(api, ["early"], names, "low");
  await api.admin("PATCH /api/v1/catalogue/tools", { body: { names, kinds: { project: "read" }, sensitive: true } });
  await api.admin("POST /api/v1/catalogue/updates", { body: { names } });
  const { tools } = parse((await draftOf(api, "early")).source);
  expect(tools[names[0]]).toMatchObject({ kinds: { project: "read" }, sensitive: true });
  expect((await api.admin("GET /api/v1/catalogue/outdated")).items).toEqual([]);
});

const lists = `${process.env.GATEHOUSE_CORPUS}/mcp-tools`;

describe.skipIf(!existsSync(lists))("real servers' lists", () => {
  const send = (server) =>
    api.admin("POST /api/v1/catalogue/imports", {
      body: { server, text: readFileSync(`${lists}/${server}.json`, "utf8") },
    });

  test.each(["github", "keboola", "everything", "obsidian", "spec-examples"])(
    "%s can be granted whole",
    async (server) => {
      const { new: tools, notes } = await send(server);
      expect(notes.filter((note) => note.includes("left out"))).toEqual([]);
      await review(api, server);
      await api.publish({ agent: server });
      await setCells(api, [server], tools, "medium");
      expect(await api.publish((await draftOf(api, server)).source)).toMatchObject({ changed: true });
      expect((await api.admin("GET /api/v1/catalogue/outdated")).items).toEqual([]);
    },
  );

  test("a malformed one is refused with its line", async () => {
    expect((await refusalOf(send("docker"))).message).toMatch(/^Line \d+: /);
  });
});
