import { expect, test } from "vitest";
import { compileFilters } from "@/lib/filters";
import { BUILT_IN_FILTERS, PERSONAL_FILTERS } from "@/lib/filters/names";
import { EVALUATION_SET } from "./evaluation-set";

test("precision and recall on the model-labelled set are those in docs/filters.md", () => {
  const filters = compileFilters({ in: { redact: [...PERSONAL_FILTERS] } });
  const judged = Object.entries(EVALUATION_SET).flatMap(([label, texts]) =>
    texts.map((text) => ({ label, raised: filters.inbound(text).hits.map(({ filter }) => filter) })),
  );
  const rows = BUILT_IN_FILTERS.map((filter) => {
    const raised = judged.filter((text) => text.raised.includes(filter));
    const right = raised.filter(({ label }) => label === filter).length;
    return `${filter}: precision ${right}/${raised.length}, recall ${right}/${EVALUATION_SET[filter].length}`;
  });
  expect([`${judged.length} texts, ${EVALUATION_SET.none.length} harmless`, ...rows]).toMatchInlineSnapshot(`
    [
      "207 texts, 88 harmless",
      "secret: precision 33/34, recall 33/40",
      "private_key: precision 3/3, recall 3/4",
      "email: precision 7/7, recall 7/8",
      "phone: precision 10/12, recall 10/12",
      "cn_id: precision 3/3, recall 3/4",
      "card: precision 6/6, recall 6/6",
      "iban: precision 4/4, recall 4/4",
      "private_ip: precision 5/6, recall 5/6",
      "injection: precision 16/18, recall 16/30",
      "hidden_text: precision 4/5, recall 4/5",
    ]
  `);
});
