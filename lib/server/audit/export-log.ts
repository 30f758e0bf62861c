import type { EventFilter } from "@/lib/contracts/audit-review";
import type { Link } from "@/lib/ledger/chain";
import { checkpointDigest } from "@/lib/ledger/checkpoint";
import { type ExportHeader, type ExportSeal, eventLine, exportDigest } from "@/lib/ledger/export-format";
import type { Sql } from "@/lib/server/platform/database";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import type { Services } from "@/lib/server/services";
import { type LastCheckpoint, sealLog } from "./checkpoints";
import { asCsv } from "./export-csv";
import { selectedLinks } from "./read-links";
import { byColumns, byText, type Condition, queryWith } from "./selection";
import { streamAnswer } from "./stream-answer";
import { StoredLogCheck } from "./verify-log";

const MEDIA_TYPES = { jsonl: "application/jsonl", csv: "text/csv; charset=utf-8" };

export const exportLog: Handler<"GET /api/v1/audit/export"> = async (services, { person, query, http }) => {
  const { sql } = services;
  const { format, ...filter } = query;
  const [columns, text, committed] = [await byColumns(sql, filter), byText(filter.text), await committedByNow(sql)];
  const selection: Condition = (bind) => `(${columns(bind)} AND ${text(bind)} AND ${committed(bind)})`;
  if (filter.request_id) {
    const some = await queryWith(sql, (bind) => `SELECT FROM events WHERE ${selection(bind)} LIMIT 1`);
    if (some.length === 0) throw new Problem("not_found", `No such event has the request_id ${filter.request_id}.`);
  }
  await services.change(async (change) => change.recordAction(person, "audit.export", { detail: query }));

  const stamp = new Date().toISOString().slice(0, 19).replaceAll(":", "");
  const name = `gatehouse-${filter.request_id?.replace(/[^\w-]+/g, "_").slice(0, 80) ?? "audit"}-${stamp}.${format}`;
  const headers = { "content-type": MEDIA_TYPES[format], "content-disposition": `attachment; filename="${name}"` };
  const chunks =
    format === "csv"
      ? asCsv(selectedLinks(sql, selection))
      : asJsonLines(services, await sealLog(services), filter, selection);
  return streamAnswer(services, http, headers, chunks);
};

/** Fixes what an export holds, as a snapshot would, without keeping a transaction open while it is downloaded. */
async function committedByNow(sql: Sql): Promise<Condition> {
  const [moment] = await sql<{ end: string; open: string[] }>(
    `SELECT pg_snapshot_xmax(now)::text::bigint + shift AS end,
            ARRAY(SELECT pg_snapshot_xip(now)::text::bigint + shift) AS open
     FROM event_txn_shift() shift, pg_current_snapshot() now`,
  );
  // The sum keeps the planner off the index on txn, which nearly every row would match.
  return (bind) => `txn + 0 < ${bind(moment?.end)} AND txn <> ALL(${bind(moment?.open)}::bigint[])`;
}

async function* asJsonLines(services: Services, last: LastCheckpoint, filter: EventFilter, selection: Condition) {
  const { signer, sql } = services;
  const isWhole = Object.keys(filter).length === 0;
  const header = await signer.sign("export", {
    format: 1,
    exported_at: new Date().toISOString(),
    filter: isWhole ? null : filter,
    checkpoint: { number: last.number, digest: last.signed ? checkpointDigest(last.signed) : "" },
    expired_before: last.expired_before,
  } satisfies ExportHeader);
  yield `${JSON.stringify({ export: header })}\n`;

  const digest = exportDigest(header.payload);
  const found = { count: 0, from: "9999", to: "" };
  const lineOf = (link: Link) => {
    digest.add(link);
    if (link.received_at < found.from) found.from = link.received_at;
    if (link.received_at > found.to) found.to = link.received_at;
    return `${eventLine(++found.count, link)}\n`;
  };

  // The seal must not lend our signature to rows that were edited, so it carries the result of checking them.
  const check = new StoredLogCheck(services, last);
  let isWholePeriod = true;
  if (isWhole) {
    for await (const part of check.whole()) {
      yield "links" in part ? part.links.map(lineOf).join("") : `${JSON.stringify(part)}\n`;
    }
  } else {
    for await (const links of selectedLinks(sql, selection)) yield links.map(lineOf).join("");
    isWholePeriod = found.count > 0 && (await check.around(selection, found));
  }

  const seal = await signer.sign("export", {
    events: found.count,
    digest: digest.value(),
    faults: check.faults.first,
    fault_count: check.faults.count,
    whole_period: isWholePeriod,
  } satisfies ExportSeal);
  yield `${JSON.stringify({ seal })}\n`;
}
