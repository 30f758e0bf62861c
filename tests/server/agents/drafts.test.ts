import { expect, test } from "vitest";
import { DraftSession } from "@/components/agents/draft/draft-session";
import { Source } from "@/lib/policy";
import { importTools, review } from "@/tests/server/catalogue/support";
import { refusalOf } from "@/tests/support/actors";
import { useApi } from "@/tests/support/api";
import { shopPolicy } from "@/tests/support/policies";
import { freshName, readDraft, recordCalls, saveDraft } from "./support";

const api = useApi();
const textOf = (agent) =>
  `agent: ${agent}\n# kept\ntools:\n  a: { tier: low }\n  b: { tier: low }\n  c: { tier: low }\n`;
const withTier = (text, tool, tier) => text.replace(`${tool}: { tier: low }`, `${tool}: { tier: ${tier} }`);
const edit = (drafts) => api.admin("POST /api/v1/drafts/edits", { body: { environment: "production", drafts } });

async function published() {
  const agent = freshName();
  await api.publish(textOf(agent));
  return readDraft(api.admin, agent);
}

test("a draft is the live text until it is edited, and is gone once it is published", async () => {
  const draft = await published();
  expect(draft).toMatchObject({ source: textOf(draft.agent), changed: false, base_version: 1 });
  const { source } = await saveDraft(api.admin, draft, withTier(draft.source, "a", "high"));
  expect((await api.admin("GET /api/v1/drafts")).items).toMatchObject([{ agent: draft.agent, changed: true }]);
  await api.publish(source);
  expect(await readDraft(api.admin, draft.agent)).toMatchObject({ source, changed: false, base_version: 2 });
});

test("of many saves from one revision exactly one wins, and beginning an agent never replaces one", async () => {
  const draft = await published();
  const saves = await Promise.allSettled([1, 2, 3, 4].map((n) => saveDraft(api.admin, draft, `# ${n}`)));
  expect(saves.map(({ reason }) => reason?.status ?? 200).sort()).toEqual([200, 409, 409, 409]);
  expect(await refusalOf(saveDraft(api.admin, { ...draft, revision: undefined }, "x"))).toMatchObject({ status: 409 });
  const stale = { params: { environment: "production", agent: draft.agent }, query: { revision: draft.revision } };
  expect((await refusalOf(api.admin("DELETE /api/v1/drafts/{environment}/{agent}", stale))).status).toBe(409);
});

test("bad text, an unknown environment and an auditor are each refused with the cause", async () => {
  const draft = await published();
  expect((await refusalOf(saveDraft(api.admin, draft, "a\0"))).message).toMatch(/NUL/);
  expect((await refusalOf(readDraft(api.admin, draft.agent, "prod"))).message).toMatch(/no environment "prod"/);
  expect((await refusalOf(saveDraft((await api.person(["auditor"])).client, draft, "x"))).status).toBe(403);
});

test("edits reach many drafts, keep comments, and apply to all or none", async () => {
  const [one, two] = [await published(), await published()];
  const setTier = (tier) => [{ op: "set", path: ["tools", "b", "tier"], value: tier }];
  await edit([one, two].map(({ agent, revision }) => ({ agent, revision, edits: setTier("high") })));
  expect((await readDraft(api.admin, two.agent)).source).toBe(withTier(two.source, "b", "high"));

  await saveDraft(api.admin, await readDraft(api.admin, two.agent), "agent: [");
  const refusal = await refusalOf(edit([one, two].map(({ agent }) => ({ agent, edits: setTier("deny") }))));
  expect(refusal).toMatchObject({ status: 422, message: expect.stringContaining(two.agent), errors: [{ line: 1 }] });
  expect((await readDraft(api.admin, one.agent)).source).toBe(withTier(one.source, "b", "high"));
});

test("two pages merge edits to different lines, and must choose when they touch the same one", async () => {
  const draft = await published();
  const [mine, theirs] = [new DraftSession(api.admin, draft), new DraftSession(api.admin, draft)];
  const change = (session, tool, tier) => {
    session.setSource(withTier(session.read().source, tool, tier));
    return session.sync();
  };
  await change(theirs, "a", "high");
  const merged = withTier(withTier(draft.source, "a", "high"), "c", "deny");
  expect((await change(mine, "c", "deny")).saved.source).toBe(merged);

  await theirs.sync();
  await change(theirs, "b", "high");
  expect((await change(mine, "b", "deny")).conflict.source).toBe(withTier(merged, "b", "high"));
  expect((await readDraft(api.admin, draft.agent)).source).toBe(withTier(merged, "b", "high"));
  mine.resolve("mine");
  expect((await mine.sync()).saved.source).toBe(withTier(merged, "b", "deny"));
});

test("a denied call becomes a narrow rule and a test, but a guardrail's denial does not", async () => {
  const agent = freshName();
  await api.publish({ agent, workspace: "/srv", tools: { read_file: { tier: "low" } } });
  const send = (what, path, more) =>
    api.admin(`POST /api/v1/drafts/{environment}/{agent}/${what}`, {
      params: { environment: "production", agent },
      body: { tool: "read_file", args: { path }, ...more },
    });
  expect(await send("tests", "docs/a.md")).toEqual({ expect: "deny", replaced: false });
  expect(await send("grants", "docs/a.md")).toMatchObject({
    tier: "low",
    changes: [expect.stringContaining("docs/a.md")],
  });
  expect(await send("tests", "docs/a.md")).toEqual({ expect: "low", replaced: true });
  expect((await refusalOf(send("grants", ".env"))).message).toMatch(/guardrail/);
  for (const what of ["grants", "tests"]) {
    const refusal = await refusalOf(send(what, "[REDACTED:email]/a", { masked: ["args.path"] }));
    expect(refusal.message).toMatch(/masked/);
  }
  const { value } = new Source((await readDraft(api.admin, agent)).source);
  expect([value.read, value.tests.length]).toEqual([{ low: ["docs/a.md"] }, 1]);
});

test("a rule for a tool from the catalogue keeps its kinds and sensitivity", async () => {
  const { agent } = await published();
  await importTools(api, "tracker");
  await review(api, "tracker");
  const body = { tool: "tracker/attach_link", args: { project: "web", url: "https://docs.example/a" } };
  await api.admin("POST /api/v1/drafts/{environment}/{agent}/grants", {
    params: { environment: "production", agent },
    body,
  });
  expect(new Source((await readDraft(api.admin, agent)).source).value).toMatchObject({
    tools: {
      [body.tool]: { sensitive: true, kinds: { url: "url" }, rules: [{ when: { project: { equals: "web" } } }] },
    },
    hosts: { low: ["docs.example"] },
  });
});

test("a value that is missing or nested too deeply is refused with the cause", async () => {
  const { agent } = await published();
  const set = (value) => refusalOf(edit([{ agent, edits: [{ op: "set", path: ["tests"], value }] }]));
  expect(await set(JSON.parse(`${"[".repeat(100)}${"]".repeat(100)}`))).toMatchObject({
    status: 400,
    message: expect.stringContaining("nesting"),
  });
  expect((await set(undefined)).status).toBe(400);
});

test("observed traffic becomes a policy that allows it, nothing else, and is enforced", async () => {
  const agent = freshName();
  const observe_until = new Date(Date.now() + 3_600_000).toISOString();
  await api.publish(shopPolicy(agent, { observe_until, workspace: "/srv" }));
  await recordCalls(api, agent, [
    { tool: "get_order", args: { order: "A1" } },
    { tool: "read_file", args: { path: "docs/a.md" } },
    { tool: "write_file", args: { path: "refused.md" }, outcome: "deny", tier: "deny" },
  ]);
  expect((await api.admin("GET /api/v1/agents/{name}", { params: { name: agent } })).live).toMatchObject([
    { observe_until },
  ]);
  const { revision } = await readDraft(api.admin, agent);
  const params = { environment: "production", agent };
  const drafted = await api.admin("POST /api/v1/drafts/{environment}/{agent}/from-traffic", {
    params,
    body: { revision },
  });
  expect(drafted).toEqual({ calls: 2, capped: false, refused: [] });

  await api.publish((await readDraft(api.admin, agent)).source);
  const { client } = await api.runtimeKey([agent]);
  const outcomeOf = async (tool, args) =>
    (await client("POST /api/v1/decide", { body: { agent, tool, args, request_id: "r" } })).outcome;
  expect(await outcomeOf("read_file", { path: "docs/a.md" })).toBe("allow");
  expect(await outcomeOf("read_file", { path: "src/b.ts" })).toBe("deny");
  expect(await outcomeOf("write_file", { path: "refused.md" })).toBe("deny");
  expect(await outcomeOf("refund", { amount: 1 })).toBe("deny");
});
