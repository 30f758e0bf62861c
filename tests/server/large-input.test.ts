import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { writePolicy } from "@/lib/policy/editing/write";
import { approve, openShop } from "@/tests/server/approvals/shop";
import { refusalOf } from "@/tests/support/actors";
import { useApi } from "@/tests/support/api";
import { grantsOf, trackerTools } from "@/tests/support/sample-scene";

const api = useApi();
const words = (characters) => "word ".repeat(characters / 5);

async function pagesOf(route, query) {
  const pages = [];
  for (let after; ; ) {
    const { items, next } = await api.admin(route, { query: { ...query, after } });
    if (items.length > 0) pages.push(items);
    if (!next || items.length === 0) return pages;
    after = next;
  }
}

test("a large policy is read, faulted and edited as a small one is", async () => {
  const source = writePolicy({ agent: "large", tools: grantsOf("tracker", trackerTools(200)) });
  const faulty = await refusalOf(api.publish(`${source}offline_for: soon\n`));
  expect(faulty).toMatchObject({ status: 422, errors: [{ path: "offline_for", line: source.split("\n").length }] });

  await api.publish(source);
  const edit = (path) =>
    api.admin("POST /api/v1/drafts/edits", {
      body: { environment: "production", drafts: [{ agent: "large", edits: [{ op: "set", path, value: "Large" }] }] },
    });
  expect((await refusalOf(edit(["agent", "name", 3]))).code).toBe("invalid_policy");
  await edit(["description"]);
  const params = { environment: "production", agent: "large" };
  expect((await api.admin("GET /api/v1/drafts/{environment}/{agent}", { params })).source).toContain(
    "description: Large",
  );
});

test("pages of large events end early and miss none, and a review keeps every write", async () => {
  const { agent, runtime, request_id } = await openShop(api);
  const shared = { agent, request_id, time: new Date().toISOString() };
  const stream = randomUUID();
  for (const from of [0, 100]) {
    const events = Array.from({ length: 100 }, (_, n) => ({
      ...shared,
      seq: from + n + 1,
      type: "artifact",
      text: words(50_000),
      detail: { write_id: `write-${from + n}`, content: words(50_000) },
    }));
    if (from > 0) events.push({ ...shared, seq: 201, type: "output", status: "review_required" });
    await runtime("POST /api/v1/events", { body: { stream, events } });
  }

  const reviews = () => api.admin("GET /api/v1/reviews", { query: { request_id } }).then(({ items }) => items);
  await expect.poll(reviews).toHaveLength(1);
  for (const pages of [
    await pagesOf("GET /api/v1/events", { agent, type: "artifact", limit: 500 }),
    await pagesOf("GET /api/v1/audit/feed", { limit: 5000 }),
  ]) {
    expect(pages.length).toBeGreaterThan(2);
    const numbers = pages.flat().flatMap(({ type, seq }) => (type === "artifact" ? seq : []));
    expect(numbers.sort((a, b) => a - b)).toEqual(Array.from({ length: 200 }, (_, n) => n + 1));
  }

  const { artifacts } = await api.admin("POST /api/v1/reviews/{id}/decision", {
    params: { id: (await reviews())[0].id },
    body: { decision: "reject", note: "Too long" },
  });
  expect(artifacts.filter(({ rollback }) => rollback?.status === "asked")).toHaveLength(200);
  expect([artifacts[0].is_cut, artifacts[199].is_cut]).toEqual([false, true]);
});

test("a page of large approval requests ends early, and goes on after one that is answered meanwhile", async () => {
  const shop = await openShop(api);
  const ids = [];
  for (const to of ["a", "b", "c"]) ids.push(await shop.ask("send_email", { to, text: words(3_500_000) }));
  const list = (query) =>
    api.admin("GET /api/v1/approvals", { query: { agent: shop.agent, status: "pending", order: "oldest", ...query } });

  expect((await list({ detail: "brief" })).items).toHaveLength(3);
  const first = await list();
  await approve(api.admin, first.next);
  const second = await list({ after: first.next });
  expect([first, second].map(({ items }) => items.map(({ id }) => id))).toEqual([ids.slice(0, 2), ids.slice(2)]);
});

test("resolving the last alert of a page skips none on the next", async () => {
  const alert = {
    environment: "production",
    agent: "a",
    kind: "unusual",
    about: "calls",
    level: 0,
    title: "",
    text: "",
  };
  const times = { startedAt: new Date(), lastSeenAt: new Date() };
  await api.services.db.alert.createMany({ data: [1, 2, 3].map(() => ({ ...alert, ...times, status: "open" })) });
  const list = (query) => api.admin("GET /api/v1/alerts", { query: { status: "open", ...query } });

  const { next } = await list({ limit: 1 });
  await api.admin("PATCH /api/v1/alerts/{id}", { params: { id: next }, body: { status: "resolved" } });
  expect((await list({ after: next })).items).toHaveLength(2);
});

test("runtimes past those that are listed still count as silent, and as behind the breaker", async () => {
  const { id } = await api.runtimeKey(["fleet"]);
  await api.services.sql(
    `INSERT INTO runtimes (key_id, id, name, kind, loaded, signed_off, last_seen_at)
     SELECT $1, n, 'Worker', 'sdk', '{}', false, now() - interval '5 minutes' FROM generate_series(1, 2100) n`,
    [id],
  );
  await api.admin("PUT /api/v1/controls", { body: { scope: { user: "kim" }, level: 3 } });
  expect((await api.admin("GET /api/v1/audit/completeness")).silent_runtimes.count).toBe(2100);
  expect((await api.admin("GET /api/v1/controls")).items[0].not_applied).toHaveLength(2100);
});

test("what a batch shares can't multiply its size", async () => {
  const { agent, runtime, request_id } = await openShop(api);
  const evaluate = (characters) =>
    runtime("POST /access/v1/evaluations", {
      body: {
        subject: { type: "agent", id: agent },
        action: { name: "get_order" },
        resource: { type: "call", id: "1", properties: { order: words(characters) } },
        evaluations: Array(100).fill({}),
      },
    });
  expect((await evaluate(1000)).evaluations).toHaveLength(100);
  expect((await refusalOf(evaluate(50_000))).status).toBe(413);

  const attributes = Object.entries({ "service.name": words(1000), request_id }).map(([key, stringValue]) => ({
    key,
    value: { stringValue },
  }));
  const spans = [{ traceId: "a".repeat(32), spanId: "b".repeat(16), startTimeUnixNano: "1" }];
  await runtime("POST /v1/traces", {
    body: { resourceSpans: [{ resource: { attributes }, scopeSpans: [{ spans }] }] },
  });
  const { events } = await api.admin("GET /api/v1/requests/{request_id}", { params: { request_id } });
  expect(events.map(({ detail }) => detail)).toEqual([{ attributes: {} }]);
});
