import fc from "fast-check";
import { expect, test } from "vitest";
import { quoteInexactNumbers } from "@/lib/ledger/exact-numbers";
import { prepareForLog } from "@/lib/ledger/prepare";

test.each(["9007199254740993", "-12345678901234567890", "1e400", "1E-400", "0.12345678901234567890123"])(
  "%s keeps its digits",
  (number) => expect(JSON.parse(quoteInexactNumbers(`{"a\\"": [1, ${number}]}`))).toEqual({ 'a"': [1, number] }),
);

test("whatever JavaScript itself writes is left alone", () => {
  const unchanged = (value) => {
    const json = JSON.stringify([value, "\\", ": 12345678901234567890", 2 ** 70]);
    return quoteInexactNumbers(json) === json;
  };
  fc.assert(fc.property(fc.jsonValue(), unchanged), { seed: 1, numRuns: 1000 });
});

test("numbers that JSON has no place for are logged as text", () => {
  const { args } = prepareForLog({
    type: "note",
    time: "",
    args: { big: 10n ** 30n, list: [Number.NaN, -Infinity, 1] },
  });
  expect(args).toEqual({ big: `1${"0".repeat(30)}`, list: ["NaN", "-Infinity", 1] });
});
