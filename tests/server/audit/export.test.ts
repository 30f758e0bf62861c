import { expect, test } from "vitest";
import { verifyExport } from "@/lib/ledger/verify-export";
import { linksIn, selectedLinks } from "@/lib/server/audit/read-links";
import { useApi } from "@/tests/support/api";
import { exported, writerFor } from "./support";

const api = useApi();

test("large events are read in light pages, and the export has each once", async () => {
  const writers = [await writerFor(api), await writerFor(api)];
  const large = Array.from({ length: 25 }, () => ({ text: "word ".repeat(12_000) }));
  for (const writer of writers) for (let batch = 0; batch < 4; batch++) await writer.push(...large);

  const { sql, signer } = api.services;
  const stretches = writers.map(({ stream }) => ({ stream, first: 1, last: 100 }));
  for (const pages of [selectedLinks(sql, () => "type = 'note'"), linksIn(sql, stretches, () => "true")]) {
    const sizes = [];
    for await (const links of pages) sizes.push(links.length);
    expect(sizes).toEqual([133, 67]);
  }
  for (const query of [{}, { type: "note" }]) {
    const lines = (await exported(api, query)).split("\n");
    expect(lines.filter((line) => line.includes('"type":"note"') && line.length > 60_000)).toHaveLength(200);
    expect(await verifyExport(lines, { fingerprint: signer.fingerprint })).toMatchObject({ ok: true });
  }
});
