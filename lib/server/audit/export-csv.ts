import { stringify } from "csv-stringify/sync";
import { eventId, type Link } from "@/lib/ledger/chain";
import { eventFields } from "@/lib/ledger/event";
import { readBody } from "./event-store";

const FIELDS = Object.keys(eventFields.shape);

export async function* asCsv(pages: AsyncIterable<Link[]>): AsyncGenerator<string> {
  yield stringify([["id", "occurred_at", "received_at", ...FIELDS, "hash"]], {
    bom: true,
    record_delimiter: "windows",
  });
  for await (const links of pages) {
    const rows = links.map((link) => {
      const event = readBody(link.body);
      const values = [eventId(link), link.occurred_at, link.received_at];
      return [...values, ...FIELDS.map((field) => Reflect.get(event, field)), link.hash].map(asCell);
    });
    yield stringify(rows, { record_delimiter: "windows", quoted_string: true });
  }
}

/** What a spreadsheet would run as a formula, or turn into a number and so lose digits of. */
const NOT_READ_AS_TEXT = /^\s*[=+\-@＝＋－＠]|^[\t\r']|^\s*[\d.,]+([eE][+-]?\d+)?\s*$/;

function asCell(value: unknown): unknown {
  if (value === undefined || typeof value === "number") return value;
  if (typeof value !== "string") return JSON.stringify(value);
  const text = value.replaceAll("\0", "\uFFFD");
  return NOT_READ_AS_TEXT.test(text) ? `'${text}` : text;
}
