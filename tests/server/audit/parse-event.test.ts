import fc from "fast-check";
import { expect, test } from "vitest";
import { numberedEvent } from "@/lib/ledger/event";
import { parseEvent } from "@/lib/server/audit/parse-event";

test("the quick way gives what the schema gives", () => {
  const sound = { seq: 1, type: "note", time: "2027-01-01T00:00:00Z" };
  const name = fc.constantFrom(...Object.keys(numberedEvent.shape), "unknown", "__proto__");
  const value = fc.oneof(fc.jsonValue(), fc.constantFrom("low", "\0", 1, undefined, [{ tool: "a", more: 1 }]));
  const agree = (changes) => {
    const json = JSON.stringify(Object.fromEntries([...Object.entries(sound), ...changes]));
    expect(parseEvent(JSON.parse(json)).data).toEqual(numberedEvent.safeParse(JSON.parse(json)).data);
  };
  fc.assert(fc.property(fc.array(fc.tuple(name, value), { maxLength: 2 }), agree), { seed: 1, numRuns: 3000 });
});
