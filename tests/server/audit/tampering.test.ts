import { afterEach, beforeAll, expect, test } from "vitest";
import { linkHash } from "@/lib/ledger/chain";
import { verifyExport } from "@/lib/ledger/verify-export";
import { selectedLinks } from "@/lib/server/audit/read-links";
import { useApi } from "@/tests/support/api";
import { exported, notes, tamper, verified, writerFor } from "./support";

const api = useApi();
const TABLES = ["events", "streams", "checkpoints"];
let writer;
let kept;
let earlier;
let S;

// Events 1 to 6 are under one checkpoint, and 7 to 9 under the last.
beforeAll(async () => {
  writer = await writerFor(api);
  S = `stream = '${writer.stream}'`;
  await writer.push(...notes(6));
  earlier = JSON.parse((await api.admin("GET /api/v1/audit/checkpoint")).payload);
  await writer.push(...notes(3));
  kept = await api.admin("GET /api/v1/audit/checkpoint");
  await tamper(api, TABLES.map((table) => `CREATE TABLE sound_${table} AS TABLE ${table}`).join(";"));
});

afterEach(() => tamper(api, TABLES.map((t) => `DELETE FROM ${t}; INSERT INTO ${t} TABLE sound_${t}`).join(";")));

const offline = async (query, outside = {}) =>
  verifyExport((await exported(api, query)).split("\n"), { fingerprint: api.services.signer.fingerprint, ...outside });

/** Edits event `from`, and gives it and the events up to `to` hashes that fit. */
async function rewrite(from, to) {
  let statements = "";
  let previous;
  for await (const links of selectedLinks(api.services.sql, () => `${S} AND position BETWEEN ${from} AND ${to}`)) {
    for (const link of links) {
      const body = link.position === from ? link.body.replace("note ", "edit ") : link.body;
      const before = previous ?? link.previous;
      previous = linkHash({ ...link, body, previous: before });
      statements += `UPDATE events SET body = '${body}', previous = '${before}', hash = '${previous}' WHERE ${S} AND position = ${link.position};`;
    }
  }
  return statements;
}

const copyOf = (position, change) =>
  `CREATE TEMP TABLE forged ON COMMIT DROP AS SELECT * FROM events WHERE ${S} AND position = ${position};
   UPDATE forged SET ${change}; INSERT INTO events TABLE forged`;

test("an untouched log verifies: on the server, as a whole export and as one request", async () => {
  expect(await verified(api, { checkpoint: kept })).toMatchObject({ ok: true, faults: [] });
  expect(await offline({}, { checkpoint: kept })).toMatchObject({ ok: true, unchecked: [] });
  expect(await offline({ request_id: writer.request_id })).toMatchObject({ ok: true, events: 9, unchecked: [] });
});

const set = (change) => () => `UPDATE events SET ${change} WHERE ${S} AND position = 3`;

test.each([
  ["an edited body", "altered", 3, set("body = replace(body, 'note 3', 'note X')")],
  ["a body that is no longer JSON", "altered", 3, set("body = E'{\\n'")],
  ["an edited time", "altered", 3, set("occurred_at = occurred_at - interval '1 ms'")],
  ["an edited number", "altered", 3, set("seq = 30")],
  ["an edited search column", "altered", 3, set("agent = 'another'")],
  ["an event hidden from its request", "altered", 3, set("request_id = 'another'")],
  ["an edit with a new hash", "altered", 3, () => rewrite(3, 3)],
  ["a chain rewritten to its end", "altered", 1, () => rewrite(3, 9)],
  ["a removed event", "removed", 3, () => `DELETE FROM events WHERE ${S} AND position = 3`],
  ["a removed first event", "removed", 1, () => `DELETE FROM events WHERE ${S} AND position = 1`],
  [
    "a cut-off tail, with the head moved back",
    "removed",
    8,
    () => `DELETE FROM events WHERE ${S} AND position > 7;
           UPDATE streams SET seq = 7, position = 7, sealed_position = 7 WHERE id = '${writer.stream}'`,
  ],
  [
    "two swapped events",
    "reordered",
    3,
    () => `UPDATE events SET position = position - 7 WHERE ${S} AND position IN (3, 4);
           UPDATE events SET position = CASE position WHEN -4 THEN 4 ELSE 3 END WHERE position < 0`,
  ],
  ["an event stored twice", "added", 3, () => copyOf(3, "received_at = received_at + interval '1 ms'")],
])("%s is named", async (_, kind, position, statements) => {
  await tamper(api, await statements());
  const event = `${writer.stream}:${position}`;
  const named = expect.arrayContaining([expect.objectContaining({ kind, event })]);
  const onServer = await verified(api);
  expect(onServer).toMatchObject({ ok: false, faults: named });
  expect(onServer.faults[0].event).toBe(event);
  expect(await offline({})).toMatchObject({ ok: false, faults: named });
  expect(await offline({ request_id: writer.request_id })).toMatchObject({ ok: false, faults: named });
  expect((await writer.read()).length).toBeGreaterThan(6);
});

test("a whole stream that is removed with its head is named", async () => {
  await tamper(api, `DELETE FROM events WHERE ${S}; DELETE FROM streams WHERE id = '${writer.stream}'`);
  for (const { faults } of [await verified(api), await offline({})]) {
    expect(faults[0]).toMatchObject({ kind: "removed", event: `${writer.stream}:1` });
  }
});

test("an event past its stream's head is not signed into an export", async () => {
  await tamper(api, copyOf(9, "position = 10"));
  expect((await verified(api)).faults).toMatchObject([{ kind: "added", event: `${writer.stream}:10` }]);
  expect((await offline({})).ok).toBe(false);
  expect((await offline({ request_id: writer.request_id })).ok).toBe(false);
});

test("a tail that is cut off before any checkpoint saw it is caught by its head", async () => {
  const other = await writerFor(api);
  await other.push(...notes(3));
  await tamper(api, `DELETE FROM events WHERE stream = '${other.stream}' AND position = 3`);
  expect((await verified(api)).faults).toMatchObject([{ kind: "removed", event: `${other.stream}:3` }]);
});

test.each([
  ["an edited", () => `UPDATE checkpoints SET signed = replace(signed, 'null', '1') WHERE number = ${earlier.number}`],
  ["a damaged", () => `UPDATE checkpoints SET signed = 'null' WHERE number = ${earlier.number}`],
  ["a removed", () => `DELETE FROM checkpoints WHERE number = ${earlier.number}`],
  ["the removed last", () => `DELETE FROM checkpoints WHERE number > ${earlier.number}`],
])("%s checkpoint is caught", async (_, statements) => {
  await tamper(api, statements());
  expect((await verified(api)).faults[0].kind).toBe("checkpoint");
  expect((await offline({})).ok).toBe(false);
});

test("a database that was rolled back whole is caught by a kept checkpoint alone", async () => {
  await tamper(
    api,
    `DELETE FROM checkpoints WHERE number > ${earlier.number}; DELETE FROM events WHERE ${S} AND position > 6;
     UPDATE streams SET seq = 6, position = 6, sealed_position = 6, hash = events.hash, sealed_hash = events.hash
     FROM events WHERE id = stream AND ${S} AND events.position = 6`,
  );
  expect((await verified(api, { checkpoint: kept })).faults[0].message).toMatch(/the one that you kept/);
  expect((await offline({}, { checkpoint: kept })).faults[0].message).toMatch(/the one that you kept/);
  expect(await offline({})).toMatchObject({ ok: true, unchecked: [expect.stringMatching(/--checkpoint/)] });
});
