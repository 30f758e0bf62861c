import { expect, test } from "vitest";
import { DAY_MS } from "@/lib/ledger/months";
import { verifyExport } from "@/lib/ledger/verify-export";
import { chain, copyEvents, entryOf, lockStream } from "@/lib/server/audit/event-store";
import { expireOldMonths } from "@/lib/server/audit/retention";
import { inTransaction } from "@/lib/server/platform/database";
import { openShop, reject } from "@/tests/server/approvals/shop";
import { refusalOf } from "@/tests/support/actors";
import { useApi } from "@/tests/support/api";
import { exported, tamper, verified, writerFor } from "./support";

const api = useApi();
const status = () => api.admin("GET /api/v1/audit/status");
const keepFor = (days) => api.admin("PUT /api/v1/audit/retention", { body: { days } });

function storeDaysAgo(writer, days) {
  const then = new Date(Date.now() - days * DAY_MS);
  const { seq, ...event } = writer.event({ text: `${days} days old`, time: then.toISOString() });
  return inTransaction(api.services.pool, async (sql, client) => {
    const head = await lockStream(sql, writer.stream, { environment: "production", agents: ["shop"] }, then);
    await copyEvents(client, chain(head, [entryOf(event, seq, event.time)], then));
  });
}

test("everything is kept until an admin says otherwise, and what remains still verifies", async () => {
  const writer = await writerFor(api);
  const texts = async () => (await writer.read()).map(({ text }) => text);
  await storeDaysAgo(writer, 400);
  const checkpoint = await api.admin("GET /api/v1/audit/checkpoint");
  await storeDaysAgo(writer, 200);
  await storeDaysAgo(writer, 90);
  await writer.push({ text: "new" });

  await expireOldMonths(api.services);
  expect(await texts()).toHaveLength(4);
  const { client: auditor } = await api.person(["auditor"]);
  expect((await refusalOf(auditor("PUT /api/v1/audit/retention", { body: { days: 1 } }))).status).toBe(403);

  const shop = await openShop(api);
  const [old, recent] = [await shop.ask("refund", { amount: 90 }), await shop.ask("refund", { amount: 900 })];
  await reject(api.admin, old, { allow_retry: true });
  await reject(api.admin, recent);
  await api.services.db.approval.update({
    where: { id: old },
    data: { closedAt: new Date(Date.now() - 200 * DAY_MS) },
  });

  await keepFor(91);
  await expireOldMonths(api.services);
  expect((await api.admin("GET /api/v1/approvals")).items).toMatchObject([{ id: recent }]);
  expect(await texts()).toEqual(["90 days old", "new"]);
  expect(await status()).toMatchObject({ retention_days: 91, months: [{}, {}] });
  expect(await verified(api, { checkpoint })).toMatchObject({ ok: true });
  expect(await verifyExport((await exported(api)).split("\n"), { checkpoint })).toMatchObject({ ok: true });
  const { items } = await api.admin("GET /api/v1/events", { query: { type: "admin", text: "audit.expire" } });
  expect(items[0].detail.months).toHaveLength(2);

  expect(await writer.push({ seq: 1, text: "400 days old" })).toMatchObject({ accepted: 0, duplicates: 1 });
  await keepFor(null);
  expect(await verified(api)).toMatchObject({ ok: true });

  await tamper(api, `DROP TABLE events_${(await status()).months[0].month.replace("-", "_")}`);
  expect((await verified(api)).faults).toMatchObject([{ kind: "removed", event: `${writer.stream}:3` }]);
});

test("a retention setting that was edited into the database removes nothing", async () => {
  const writer = await writerFor(api);
  await storeDaysAgo(writer, 62);
  await keepFor(3650);
  await tamper(api, String.raw`UPDATE checkpoints SET signed = replace(signed, 'days\":3650', 'days\":1')`);
  await expireOldMonths(api.services);
  expect(await status()).toMatchObject({ retention_days: null });
  expect(await writer.read()).toHaveLength(1);
});
