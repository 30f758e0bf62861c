import { expect, test } from "vitest";
import { FIELD_LIMITS, NAME_LIMITS } from "@/lib/ledger/prepare";
import { refusalOf } from "@/tests/support/actors";
import { startApi, useApi } from "@/tests/support/api";
import { notes, verified, writerFor } from "./support";

const api = useApi();

test("one bad event is named, leaves a tombstone and sinks nothing", async () => {
  const writer = await writerFor(api);
  const sent = [{ text: "a" }, { time: "yesterday" }, { type: "approval" }, { agent: "other" }, { text: "b" }];
  const events = [...sent.map(writer.event), null, { seq: 1e30 }];
  const { accepted, rejected } = await writer.send(events);
  expect(accepted).toBe(2);
  expect(rejected.map(({ index, seq }) => [index, seq])).toEqual([
    [1, 2],
    [2, 3],
    [3, 4],
    [5, null],
    [6, null],
  ]);
  expect(rejected.slice(0, 3).map(({ reason }) => reason.split(":")[0])).toEqual(["time", "type", "agent"]);
  expect((await writer.read()).map(({ type }) => type)).toEqual([
    "note",
    "tombstone",
    "tombstone",
    "tombstone",
    "note",
  ]);
  expect(await writer.send(events)).toEqual({ accepted: 0, duplicates: 2, rejected });
  expect(await writer.read()).toHaveLength(5);
});

test("a batch that is sent to two replicas at once is stored once, and a fork is refused", async () => {
  const writer = await writerFor(api);
  const replica = await startApi({ database: api.database });
  const events = notes(50).map(writer.event);
  const request = { method: "POST", body: JSON.stringify({ stream: writer.stream, events }) };
  const headers = { authorization: `Bearer ${writer.key}`, "content-type": "application/json" };
  const send = async ({ url }) => (await fetch(`${url}/api/v1/events`, { ...request, headers })).json();
  const receipts = await Promise.all([api, replica, api, replica].map(send)).finally(replica.close);
  expect(receipts.map(({ accepted }) => accepted).sort()).toEqual([0, 0, 0, 50]);
  expect((await writer.send([{ ...events[0], text: "other" }])).rejected[0].reason).toMatch(/this number already/);
});

test("numbers that come late or out of order are stored once", async () => {
  const writer = await writerFor(api);
  const events = notes(5).map(writer.event);
  await writer.send([events[0], events[3], events[3]]);
  expect(await writer.send(events)).toEqual({ accepted: 3, duplicates: 2, rejected: [] });
  expect(await writer.send(events)).toEqual({ accepted: 0, duplicates: 5, rejected: [] });
  expect((await writer.read()).map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 5]);
});

test("a repeat is a repeat under other masking, and under a key of another environment", async () => {
  const writer = await writerFor(api);
  const event = writer.event({ args: { to: "plain words", amount: 5 } });
  await writer.send([{ ...event, args: { to: "[REDACTED:name]", amount: 5 }, masked: ["args.to"] }]);
  expect(await writer.send([event])).toMatchObject({ duplicates: 1, rejected: [] });
  expect((await writer.send([{ ...event, args: { to: "plain words", amount: 6 } }])).rejected).toHaveLength(1);

  const { client: staging } = await api.runtimeKey(["shop"], "staging");
  const push = (events) => staging("POST /api/v1/events", { body: { stream: writer.stream, events } });
  expect(await push([event])).toMatchObject({ duplicates: 1, rejected: [] });
  expect((await refusalOf(push([writer.event({})]))).code).toBe("conflict");
});

test("NUL, lone surrogates, separators and very large numbers survive", async () => {
  const writer = await writerFor(api);
  const odd = 'a\0b\ud800c\t\n\r\\.\x01"\\N😀';
  const numbers = '{"big":123456789012345678901234567890,"huge":1e400,"usual":0.1,"quoted":"x\\\\","in":"[1e400]"}';
  const events = [writer.event({ text: odd, tool: odd, user: odd, tenant: "\\.", args: "NUMBERS" })];
  const body = JSON.stringify({ stream: writer.stream, events }).replace('"NUMBERS"', numbers);
  await writer.client.raw("POST /api/v1/events", { body });
  const fromServer = { type: "note", request_id: writer.request_id, text: odd, tool: odd, user: odd };
  await api.services.audit.append([fromServer]);
  await api.services.change(async (change) => change.record(fromServer));

  const stored = await writer.read();
  expect(stored).toMatchObject(Array(3).fill({ text: odd, tool: odd, user: odd }));
  const big = "123456789012345678901234567890";
  expect(stored[0].args).toEqual({ big, huge: "1e400", usual: 0.1, quoted: "x\\", in: "[1e400]" });
  expect(await verified(api)).toMatchObject({ ok: true });
});

test("every oversized field is cut and marked", async () => {
  const writer = await writerFor(api);
  const long = "word ".repeat(20_000);
  const fields = [...Object.keys(FIELD_LIMITS), ...Object.keys(NAME_LIMITS)];
  const shaped = {
    context: { long },
    limits: { long },
    detail: { long },
    steps: Array(9000).fill({ tool: "get_order" }),
    observed: { outcome: "deny", tier: "deny", reason: long },
    user: "語".repeat(9000),
    masked: Array(1000).fill(long.slice(0, 500)),
  };
  await writer.push({ ...Object.fromEntries(fields.map((field) => [field, long])), ...shaped });
  const [event] = await writer.read();
  expect(event.truncated.sort()).toEqual(fields.sort());
  expect(event.steps.every(({ tool }) => typeof tool === "string")).toBe(true);
  expect(JSON.stringify(event).length).toBeLessThan(320_000);
});

test("another client's secrets and personal data are masked on arrival", async () => {
  const writer = await writerFor(api);
  await writer.push({ args: { password: "correct-Horse-9-battery" }, text: "Write to customer@shop.org" });
  const [event] = await writer.read();
  expect(event.masked).toEqual(["args.password", "text"]);
  expect(JSON.stringify(event)).not.toMatch(/Horse|customer@/);
});

test("a wrong clock is corrected, and a live reader gets what has arrived since", async () => {
  const writer = await writerFor(api);
  const sent_at = "2001-01-01T00:00:10+02:00";
  await writer.send([writer.event({ time: "2001-01-01T00:00:00+02:00" })], { sent_at });
  const read = (query) => api.admin("GET /api/v1/requests/{request_id}", { params: writer, query });
  const { events, next } = await read({});
  expect(Date.parse(events[0].received_at) - Date.parse(events[0].occurred_at)).toBe(10_000);

  await writer.push({ text: "later" }, { request_id: "child", parent_request_id: writer.request_id });
  const since = await read({ after: next });
  expect(since.events.at(-1).text).toBe("later");
  expect(since.sub_requests).toEqual([{ request_id: "child", agent: "shop" }]);
});
