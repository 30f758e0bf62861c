import { expect, test } from "vitest";
import { compileFilters } from "@/lib/filters";
import { PERSONAL_FILTERS } from "@/lib/filters/names";
import cases from "./cases.json";

const chain = { redact: [...PERSONAL_FILTERS] };
const filters = compileFilters({ in: chain, out: chain });

test.each(cases)("$name", ({ text, gone, kept }) => {
  for (const { value } of [filters.outbound(text), filters.inbound(text)]) {
    for (const part of gone) expect(value).not.toContain(part);
    for (const part of kept) expect(value).toContain(part);
  }
});
