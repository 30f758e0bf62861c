import { describe, expect, test } from "vitest";
import { refusalOf } from "@/tests/support/actors";
import { useApi } from "@/tests/support/api";
import { DAY, HOUR, until, watched } from "./support";

const api = useApi();
const tripped = (shop) => until(async () => (await shop.restrictions())[0]);

describe.concurrent("the breaker", () => {
  test("contains the one user who bursts, says why, and recovers after a quiet spell", async () => {
    const shop = await watched(api, { breaker: { escalate_after: "1s", recover_after: "3s" } });
    await shop.history();
    const others = Array.from({ length: 10 }, (_, index) => ({ user: `user-${index}`, tenant: "acme" }));
    await shop.send([...others, ...Array(90).fill({ user: "looping", tenant: "acme" })]);

    const restriction = await tripped(shop);
    expect(restriction).toMatchObject({ level: 1, actor: null, scope: { agent: shop.agent, user: "looping" } });
    expect(restriction.reason).toMatch(/\d+ calls within 10 seconds\. Normal at this time of the week is up to 1\./);
    await until(async () => (await shop.restrictions()).length === 0);
    expect(await shop.alerts()).toMatchObject([{ kind: "breaker", status: "resolved", resolved_by: null }]);
    const { events } = await api.admin("GET /api/v1/requests/{request_id}", {
      params: { request_id: shop.request_id },
    });
    expect(events.filter(({ type }) => type === "breaker")).toMatchObject([
      { status: "level 1", user: "looping" },
      { status: "level 0" },
    ]);
  });

  test("disables sensitive tools at once for a run of deletes, and a restore is not undone by the same evidence", async () => {
    const shop = await watched(api);
    await shop.history();
    await shop.push(28, { tool: "close_account", sensitive: true, runtime: "laptop" });
    const { environment, scope, level } = await tripped(shop);
    expect({ scope, level }).toEqual({ scope: { agent: shop.agent, runtime: "laptop" }, level: 2 });

    await api.admin("PUT /api/v1/controls", { body: { environment, scope, level: 0, reason: "A planned clean-up" } });
    await shop.judged();
    expect(await shop.restrictions()).toEqual([]);
    expect((await shop.alerts()).find(({ kind }) => kind === "breaker").note).toBe("A planned clean-up");
  });

  test("leaves a newcomer's burst alone, and protects a learning agent by fixed thresholds", async () => {
    const shop = await watched(api);
    await shop.push(300, { sensitive: true });
    await shop.push(200, { outcome: "deny", rule: "tools" });
    await shop.judged();
    expect([await shop.restrictions(), await shop.alerts()]).toEqual([[], []]);
    expect((await shop.dashboard()).learning).toMatchObject({ days: 0, of_days: 7 });

    await shop.push(1100, { outcome: "deny", rule: "tools" });
    expect(await tripped(shop)).toMatchObject({ level: 1, reason: expect.stringMatching(/still learning/) });
  });

  test("charts a backlog when it happened, and neither that nor its own denials trip it", async () => {
    const shop = await watched(api, { breaker: { calls_per_minute: 100, denials_per_minute: 10 } });
    await shop.send(Array.from({ length: 1200 }, (_, index) => ({ ago: 2 * 60_000 + index * 1000 })));
    await shop.push(40, { outcome: "deny", rule: "breaker" });
    await shop.judged();
    const { calls } = (await shop.dashboard()).metrics;
    expect([calls.total, Math.max(...calls.values)]).toEqual([1240, expect.closeTo(60, -1)]);
    expect(await shop.restrictions()).toEqual([]);

    const preview = (breaker) => api.admin("POST /api/v1/monitoring/preview", { body: { agent: shop.agent, breaker } });
    expect((await preview({ calls_per_minute: 100 })).total).toBe(0);
    expect((await preview({ calls_per_minute: 50 })).episodes).toMatchObject([{ level: 1 }]);
  });

  test("does nothing when it is off", async () => {
    const shop = await watched(api, { breaker: "off" });
    await shop.push(1100, { outcome: "deny" });
    await shop.judged();
    expect(await shop.restrictions()).toEqual([]);
  });

  test("only alerts on errors and on a first tool or host, and an alert can be acknowledged and resolved", async () => {
    const shop = await watched(api, { tools: { http_request: { tier: "low" } }, hosts: { low: ["*"] } });
    await shop.history();
    await shop.push(90, { type: "result", status: "error" });
    await shop.push(1, { tool: "http_request", args: { url: "https://Files.Example/a" } });
    await until(async () => (await shop.alerts()).length === 3);
    const about = Object.fromEntries((await shop.alerts()).map((alert) => [alert.about, alert]));
    expect([about.tool.text, about.host.text]).toEqual(["New: http_request.", "New: files.example."]);
    expect(await shop.restrictions()).toEqual([]);

    const { client, email } = await api.person(["approver"]);
    const update = (body) => client("PATCH /api/v1/alerts/{id}", { params: { id: about.errors.id }, body });
    expect(await update({ status: "acknowledged" })).toMatchObject({ acknowledged_by: email });
    expect((await refusalOf(update({ status: "resolved", expected: true }))).status).toBe(403);
    expect(await update({ status: "resolved", note: "An outage" })).toMatchObject({ status: "resolved" });
    expect((await refusalOf(update({ status: "acknowledged" }))).status).toBe(409);
  });

  test("counts each metric once at every range, whatever the events hold", async () => {
    const shop = await watched(api);
    await shop.send([
      { ago: 5 * DAY, sensitive: true },
      {
        ago: 2 * HOUR,
        outcome: "deny",
        tool: `\0${"語".repeat(499)}`,
        rule: "規".repeat(3000),
        user: "\ud800".repeat(900),
      },
      { outcome: "deny", tool: "refund", rule: "large-refund", args: { sensitive: true } },
      { type: "result", status: "timeout", tokens: 1e308 },
      { type: "note", tokens: 1e308 },
      { type: "filter" },
    ]);
    await shop.judged();
    const totals = async (range) => Object.values((await shop.dashboard(range)).metrics).map(({ total }) => total);
    expect(await totals("1h")).toEqual([1, 0, 1, null, 1, 1, 2e12]);
    expect(await totals("30d")).toEqual([3, 1, 2 / 3, null, 1, 1, 2e12]);
    const { top_denials, markers } = await shop.dashboard();
    expect(top_denials).toEqual([{ agent: shop.agent, tool: "refund", rule: "large-refund", count: 1 }]);
    expect(markers.map(({ text }) => text)).toContain(`Published ${shop.agent} v1`);
    expect((await refusalOf(shop.dashboard("999d"))).status).toBe(400);
  });
});

test("Prometheus gets the server's figures, and no agent's name", async () => {
  const text = await (await fetch(`${api.url}/metrics`)).text();
  expect(text).toMatch(/^gatehouse_database_up 1$/m);
  expect(text).toMatch(/^gatehouse_breaker_restrictions [1-9]/m);
  expect(text).toMatch(/^process_resident_memory_bytes \d+/m);
  expect(text).toMatch(/^gatehouse_http_requests_total{route="POST \/api\/v1\/events",status="200"} \d+/m);
  expect(text).not.toContain("shop-");
});
