import { beforeAll, expect, test } from "vitest";
import { READ_FOR_TEXT } from "@/lib/server/audit/search";
import { refusalOf } from "@/tests/support/actors";
import { useApi } from "@/tests/support/api";
import { exported, notes, writerFor } from "./support";

const api = useApi();
const search = (query) => api.admin("GET /api/v1/events", { query: { agent: "shop", ...query } });
let writer;

beforeAll(async () => {
  writer = await writerFor(api);
  const decision = (day, fields) => ({ type: "decision", time: `2026-03-0${day}T12:00:00Z`, step: day, ...fields });
  await writer.push(
    decision(1, {
      tool: "refund",
      outcome: "allow",
      tier: "low",
      user: "first",
      status: "timeout",
      reason: 'Said "100%" in Köln',
    }),
    decision(2, {
      tool: "refund",
      outcome: "deny",
      tier: "deny",
      tenant: "acme",
      rule: "cap",
      sensitive: true,
      reason: "=SUM(A1)",
      exit_code: -1,
    }),
    decision(3, { tool: "@mail", outcome: "approval", tier: "high", user: "007", reason: "two,\nlines: 1000" }),
  );
});

test.each([
  [{}, [3, 2, 1]],
  [{ tool: "refund" }, [2, 1]],
  [{ tool: "refund", outcome: "deny" }, [2]],
  [{ tier: "high" }, [3]],
  [{ user: "first" }, [1]],
  [{ tenant: "acme" }, [2]],
  [{ rule: "cap", sensitive: "true" }, [2]],
  [{ status: "error, timeout" }, [1]],
  [{ environment: "staging" }, []],
  [{ from: "2026-03-02", to: "2026-03-03T14:00:00+02:00" }, [2]],
  [{ text: 'said "100%' }, [1]],
  [{ text: "KÖLN" }, [1]],
  [{ text: "100_" }, []],
  [{ text: "'; --\0", tool: "\0" }, []],
])("%j finds %j", async (query, steps) => {
  expect((await search({ type: "decision", ...query })).items.map(({ step }) => step)).toEqual(steps);
});

test("a misspelt filter or a time with no zone is refused, and so is an approver", async () => {
  expect((await refusalOf(search({ agnet: "shop" }))).message).toMatch(/agnet/);
  expect((await refusalOf(search({ from: "2026-03-02T10:00" }))).message).toMatch(/from: .*zone/);
  const { client } = await api.person(["approver"]);
  expect((await refusalOf(client("GET /api/v1/events"))).status).toBe(403);
  expect((await refusalOf(writer.client.raw("GET /api/v1/audit/export"))).status).toBe(403);
});

test("in CSV, users' text stays text, and the export is itself logged", async () => {
  const csv = await exported(api, { format: "csv", type: "decision" });
  for (const cell of [`"'=SUM(A1)"`, `"'@mail"`, `"'007"`, `"Said ""100%"" in Köln"`, `"two,\nlines: 1000"`, ",-1,"]) {
    expect(csv).toContain(cell);
  }
  expect(csv.split("\r\n")).toHaveLength(5);
  const { items } = await search({ agent: undefined, type: "admin", limit: 1 });
  expect(items).toMatchObject([{ action: "audit.export", detail: { format: "csv", type: "decision" } }]);
});

test("pages miss and repeat nothing, among equal times and past what one page may read", async () => {
  const time = new Date().toISOString();
  const events = notes(READ_FOR_TEXT + 1).map((note) => writer.event({ ...note, time }));
  while (events.length > 0) await writer.send(events.splice(0, 5000));
  const pagesOf = async (query, after = undefined) => {
    const { items, next } = await search({ ...query, after });
    return [items.map(({ seq }) => seq), ...(next ? await pagesOf(query, next) : [])];
  };
  expect(await pagesOf({ text: "köln" })).toEqual([[], [1]]);
  expect((await pagesOf({ text: "note 2345" })).flat()).toEqual([2348]);
  expect(await pagesOf({ type: "decision", limit: 1 })).toEqual([[3], [2], [1]]);
  expect(new Set((await pagesOf({ text: "note 99", limit: 40 })).flat()).size).toBe(111);
  const lines = (await exported(api, { type: "note" })).trim().split("\n").slice(1, -1);
  expect(lines.map((line) => JSON.parse(line).seq - 3)).toEqual(notes(READ_FOR_TEXT + 1).map((_, at) => at + 1));
});
