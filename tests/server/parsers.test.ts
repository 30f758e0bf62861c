import fc from "fast-check";
import { expect, test } from "vitest";
import { bodyLimits } from "@/lib/contracts/endpoint";
import { ROLES } from "@/lib/contracts/roles";
import { numberedEvent } from "@/lib/ledger/event";
import { asCsv } from "@/lib/server/audit/export-csv";
import { eventOfSpan, span, traceRequest } from "@/lib/server/audit/otlp/span";
import { encodingOf } from "@/lib/server/audit/otlp/wire";
import { parseJson } from "@/lib/server/platform/http/body";
import { Problem } from "@/lib/server/platform/http/problem";
import { OperatorError } from "@/lib/server/platform/operator-error";
import { readSettings } from "@/lib/server/platform/settings";
import { mangled, mangling, oddText, SEED } from "./odd-values";

const holds = (...property) => fc.assert(fc.property(...property), { seed: SEED, numRuns: 500 });

/** What `work` gives, or nothing when it refuses with this kind of error. */
function unlessRefused(kind, work) {
  try {
    return work();
  } catch (error) {
    expect(error).toBeInstanceOf(kind);
  }
}

test("a body is refused for its size just when it has too many values or levels", () => {
  const containers = (value) => (typeof value === "object" && value !== null ? Object.values(value) : undefined);
  // An empty list or object counts as holding one.
  const valuesIn = (value) =>
    containers(value)?.reduce((sum, item) => sum + valuesIn(item), Math.max(1, containers(value).length)) ?? 0;
  const endpoint = { maxBodyBytes: 100 };
  holds(fc.jsonValue({ stringUnit: fc.constantFrom(...'"\\,[]{}a') }), (value) => {
    const body = JSON.stringify(value);
    const parsed = unlessRefused(Problem, () => parseJson(Buffer.from(body), endpoint));
    expect(JSON.stringify(parsed)).toBe(valuesIn(value) > bodyLimits(endpoint).values ? undefined : body);
  });
  const nested = (depth) => parseJson(Buffer.from("[".repeat(depth) + "]".repeat(depth)), {});
  expect(nested(128)).toHaveLength(1);
  expect(() => nested(129)).toThrow("more than 128 levels");
});

const varint = (number) => (number < 128 ? [number] : [128 | (number & 127), ...varint(number >> 7)]);
const field = (number, ...parts) => {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([(number << 3) | 2, ...varint(content.length)]), content]);
};
const asTraces = (...spans) => field(1, field(2, ...spans));

function eventsIn(mediaType, bytes) {
  const { data } = traceRequest.safeParse(unlessRefused(Problem, () => encodingOf(mediaType).decode(bytes)));
  const spans = data?.resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans)) ?? [];
  const key = { agents: new Set(["shop"]), environment: "production" };
  return spans.flatMap((sent) => span.safeParse(sent).data ?? []).map((sent) => eventOfSpan(sent, {}, key));
}

test("damaged traces give sound events or none, in either encoding", () => {
  const attribute = field(9, field(1, "request_id"), field(2, field(1, "one")));
  const start = [(7 << 3) | 1, 0, 0, 0, 0, 0, 0, 0, 24];
  const protobuf = asTraces(field(2, field(1, "t".repeat(16)), field(2, "s".repeat(8)), start, attribute));
  const [event] = eventsIn("application/x-protobuf", protobuf);
  const attributes = [{ key: "request_id", value: { stringValue: "one" } }];
  const sent = { traceId: event.trace_id, spanId: event.call_id, startTimeUnixNano: String(24n << 56n), attributes };
  const json = { resourceSpans: [{ scopeSpans: [{ spans: [sent] }] }] };
  expect(eventsIn("application/json", Buffer.from(JSON.stringify(json)))).toEqual([{ ...event, request_id: "one" }]);

  holds(mangling, fc.nat(protobuf.length - 1), fc.nat(255), (change, at, byte) => {
    const events = [
      ...eventsIn("application/x-protobuf", Buffer.from(protobuf).fill(byte, at, at + 1)),
      ...eventsIn("application/json", Buffer.from(JSON.stringify(mangled(json, change)))),
    ];
    for (const one of events) expect(numberedEvent.safeParse({ ...one, type: "note", seq: 1 }).error).toBeUndefined();
  });
});

test("protobuf of a million empty spans is refused", () => {
  const bytes = asTraces(Buffer.alloc(2_000_000, field(2)));
  expect(() => encodingOf("application/x-protobuf").decode(bytes)).toThrow("1,000,000 values");
});

test("any settings are read, or refused by name", () => {
  const given = {
    PORT: "3000",
    GATEHOUSE_PUBLIC_URL: "https://gatehouse.example.com",
    GATEHOUSE_DATA: "~/data",
    DATABASE_URL: "postgresql://gatehouse:secret@database:5432/gatehouse",
    GATEHOUSE_TRUSTED_PROXIES: "10.0.0.0/8, ::1",
    GATEHOUSE_NOTIFY_PRIVATE_ADDRESSES: "::ffff:10.0.0.1",
    GATEHOUSE_OIDC_ISSUER: "https://id.example.com",
    GATEHOUSE_OIDC_CLIENT_ID: "id",
    GATEHOUSE_OIDC_CLIENT_SECRET: "secret",
    GATEHOUSE_OIDC_ROLES: "cn=security,dc=example=admin, on call=approver",
  };
  holds(fc.constantFrom(...Object.keys(given)), fc.nat(60), fc.nat(60), oddText, (name, from, to, text) => {
    try {
      const settings = readSettings(
        { ...given, [name]: given[name].slice(0, from) + text + given[name].slice(to) },
        "/srv",
      );
      expect(settings.port).toBeLessThan(65_536);
      for (const { role } of settings.singleSignOn?.roles ?? []) expect(ROLES).toContain(role);
    } catch (error) {
      expect(error).toBeInstanceOf(OperatorError);
      expect(error.message).toContain(name);
    }
  });
});

test("any text comes out of a CSV export as one cell that no spreadsheet computes", async () => {
  const cellsOf = (line) =>
    [...line.matchAll(/(?:"((?:[^"]|"")*)"|([^,"\r\n]*))(?:,|\r\n)/gy)].map(
      ([, quoted, bare]) => bare ?? quoted.replaceAll('""', '"'),
    );
  const signs = fc.string({ unit: fc.constantFrom(..."=+-@＝'\",;\r\n\t 1e.a") });
  for (const text of fc.sample(fc.oneof(signs, oddText), { seed: SEED, numRuns: 500 })) {
    const link = { stream: "s", position: 1, hash: "h", body: JSON.stringify({ type: "note", text }) };
    let csv = "";
    for await (const chunk of asCsv([[link]])) csv += chunk;
    const cells = cellsOf(csv.slice(1));
    const cell = cells[cells.length / 2 + cells.indexOf("text")];
    expect(cell.replace(/^'/, "")).toBe(text.replaceAll("\0", "\uFFFD"));
    expect(cell).not.toMatch(/^\s*[=+\-@＝]/);
  }
});
