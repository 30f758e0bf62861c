import { expect, test, vi } from "vitest";
import { createClient } from "@/lib/client";
import { nextFeedRange, readFeed } from "@/lib/server/audit/feed";
import { refusalOf } from "@/tests/support/actors";
import { useApi } from "@/tests/support/api";
import { notes, writerFor } from "./support";

const api = useApi();

/** Other databases' transactions can hold the feed back for a moment, so it reads until it has `count`. */
async function follow(after, count, limit = 1000) {
  const texts = [];
  await vi.waitFor(async () => {
    for (let page; !page || page.items.length === limit; after = page.next) {
      page = await readFeed(api.services.sql, { after, limit, types: ["note"] });
      texts.push(...page.items.map(({ text }) => text));
    }
    expect(texts.length).toBeGreaterThanOrEqual(count);
  }, 20_000);
  return { texts, after };
}

let cursor;

test("small pages give every event once", async () => {
  const writer = await writerFor(api);
  await writer.push(...notes(7));
  const { texts, after } = await follow(undefined, 7, 3);
  expect(texts).toEqual(notes(7).map(({ text }) => text));
  cursor = after;
});

test("an event that commits after a later one is not passed over", async () => {
  const { db, audit, sql } = api.services;
  await db.$transaction(async (tx) => {
    await audit.appendIn(tx, [{ type: "note", text: "late" }]);
    await audit.append([{ type: "note", text: "prompt" }]);
    const page = await readFeed(sql, { after: cursor, types: ["note"] });
    expect(page.items).toEqual([]);
    cursor = page.next;
  });
  const { texts, after } = await follow(cursor, 2);
  expect(texts).toEqual(["late", "prompt"]);
  cursor = after;
});

test("ranges cover the log without overlap", async () => {
  const { sql } = api.services;
  let total = 0;
  for (let from = "0", hasMore = true; hasMore; ) {
    const range = await nextFeedRange(sql, from, 2);
    total += (await sql("SELECT FROM events WHERE txn >= $1 AND txn < $2", [from, range.until])).length;
    ({ until: from, hasMore } = range);
  }
  expect(total).toBe((await sql("SELECT FROM events")).length);
});

test("over HTTP it waits for the next event, and refuses a made-up cursor", async () => {
  const waiting = api.admin("GET /api/v1/audit/feed", { query: { after: cursor, wait: 20 } });
  await api.services.audit.append([{ type: "note", text: "awaited" }]);
  const page = await waiting;
  expect(page.items).toMatchObject([{ text: "awaited" }]);
  cursor = page.next;
  expect((await refusalOf(api.admin("GET /api/v1/audit/feed", { query: { after: "9".repeat(19) } }))).message).toMatch(
    /after/,
  );
});

test("a token that is revoked while it waits gets no more", async () => {
  const { id, key } = await api.admin("POST /api/v1/me/tokens", { body: { name: "SIEM" } });
  const client = createClient({ url: api.url, key });
  const { next } = await client("GET /api/v1/audit/feed", { query: { after: "now" } });
  const waiting = refusalOf(
    client("GET /api/v1/audit/feed", { query: { after: String(BigInt(next) + 1000n), wait: 20 } }),
  );
  await client("GET /api/v1/me");
  await api.admin("DELETE /api/v1/me/tokens/{id}", { params: { id } });
  expect((await waiting).code).toBe("key_revoked");
});

test("a follower carries on after a restore into a cluster with younger transaction ids", async () => {
  const { sql } = api.services;
  await sql("SET session_replication_role = replica; UPDATE events SET txn = txn + 1e9; RESET ALL");
  await (await writerFor(api)).push({ text: "restored" });
  expect((await follow(String(BigInt(cursor) + 2_000_000_000n), 1)).texts).toEqual(["restored"]);
});

test("the tables refuse changes, also through a partition", async () => {
  const [{ name }] = await api.services.sql("SELECT tableoid::regclass::text AS name FROM events LIMIT 1");
  const changes = ["events", name].flatMap((table) => [
    `UPDATE ${table} SET tool = 'x'`,
    `DELETE FROM ${table}`,
    `TRUNCATE ${table}`,
  ]);
  for (const change of [...changes, "DELETE FROM checkpoints", "DELETE FROM streams"]) {
    await expect(api.services.sql(change)).rejects.toThrow(/append-only/);
  }
});
