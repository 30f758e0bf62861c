import { PassThrough } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LineTransport } from "@/lib/runtime/mcp/line-transport";

const message = fc.string({ unit: "grapheme" }).map((text) => ({ jsonrpc: "2.0", method: "note", params: { text } }));
const junk = fc.constantFrom("Server started", "{", "[]", '{"id":1}');

test("messages arrive whole and in order, however the bytes are split and whatever stands between them", () => {
  const sent = [
    fc.array(fc.oneof(message, junk)),
    fc.constantFrom("\n", "\r\n", "\n\n"),
    fc.integer({ min: 1, max: 90 }),
  ];
  const arrives = fc.property(...sent, (lines, ending, size) => {
    const input = new PassThrough();
    const transport = new LineTransport(input, new PassThrough());
    const received = [];
    transport.onmessage = (message) => received.push(message);
    transport.onjunk = () => received.push("junk");
    void transport.start();
    const bytes = Buffer.from(lines.map((line) => (line.method ? JSON.stringify(line) : line) + ending).join(""));
    for (let at = 0; at < bytes.length; at += size) input.emit("data", bytes.subarray(at, at + size));
    expect(received).toEqual(lines.map((line) => (line.method ? line : "junk")));
  });
  fc.assert(arrives, { seed: 20_270_104, numRuns: 300 });
});
