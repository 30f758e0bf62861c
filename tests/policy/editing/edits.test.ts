import fc from "fast-check";
import { expect, test } from "vitest";
import { Source } from "@/lib/policy";
import { applyEdits, editValue } from "@/lib/policy/editing/edits";
import { writePolicy } from "@/lib/policy/editing/write";

const TEXT = `# Owned by the support team.
agent: support
instructions: |          # for the model
  Check the order first.

tools:
  # Reading is free.
  get_order:   { tier: low }     # aligned
  refund:
    rules:
      - { when: { amount: { max: 50 } }, tier: low }  # small
      - when: { amount: { above: 50 } }               # large
        tier: high

read:     { low: ["**"], deny: ["**/.env", "**/*.key"] }
hosts:
  low:
    - a.example # first
    - b.example # second
    - c.example # third
`;

const set = (path, value) => ({ op: "set", path, value });
const append = (path, value) => ({ op: "append", path, value });
const remove = (...path) => ({ op: "remove", path });
const valueOfText = (text) => new Source(text).value;

test.each([
  ["a value in a flow mapping", set(["tools", "get_order", "tier"], "high"), "{ tier: low }  ", "{ tier: high }  "],
  ["a value in a block", set(["tools", "refund", "rules", 1, "tier"], "deny"), "  tier: high", "  tier: deny"],
  ["a new key in a flow mapping", set(["read", "high"], ["src/**"]), '.key"] }', '.key"], high: ["src/**"] }'],
  ["a new tool", set(["tools", "crm/list"], { tier: "low" }), "high\n", "high\n  crm/list:\n    tier: low\n"],
  ["a new section", append(["write", "low"], "out/**"), "# third\n", '# third\nwrite:\n  low: ["out/**"]\n'],
  ["an appended item", append(["hosts", "low"], "*.x"), "# third\n", '# third\n    - "*.x"\n'],
  ["an item that is there already", append(["hosts", "low"], "a.example"), "", ""],
  ["a removed middle item", remove("hosts", "low", 1), "    - b.example # second\n", ""],
  ["a removed flow item", remove("read", "deny", 0), '"**/.env", ', ""],
  ["a removed last flow key", remove("read", "deny"), ', deny: ["**/.env", "**/*.key"]', ""],
  ["a missing key", remove("write", "low"), "", ""],
  ["a text with its comment", set(["instructions"], "One.\nTwo.\n"), "Check the order first.", "One.\n  Two."],
])("%s leaves every other character alone", (_name, edit, from, to) => {
  expect(applyEdits(TEXT, [edit])).toBe(TEXT.replace(from, to));
});

test("an edit to a tool never reaches another that shares its anchor", () => {
  const text = "agent: a # kept\ntools:\n  one: &same\n    tier: high\n  two: *same\n  three:\n    <<: *same\n";
  const result = applyEdits(text, [set(["tools", "one", "tier"], "low")]);
  expect(valueOfText(result).tools).toEqual({ one: { tier: "low" }, two: { tier: "high" }, three: { tier: "high" } });
  expect(result).toContain("# kept");
});

test("JSON stays JSON", () => {
  expect(JSON.parse(applyEdits('{"agent": "a"}', [set(["workspace"], "/x")]))).toEqual({ agent: "a", workspace: "/x" });
});

test("a text that does not parse, or a path that does not fit, is refused with the cause", () => {
  expect(() => applyEdits("agent: [", [remove("read")])).toThrow(/line 1/);
  expect(() => applyEdits(TEXT, [append(["agent"], "x")])).toThrow("agent is not a list");
  expect(() => applyEdits(TEXT, [set(["hosts", "low", 9], "x")])).toThrow("hosts.low has no item 10");
});

const text = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string({ unit: fc.constantFrom("a", " ", "\n", "#", ":", "-", "\t", '"', "1") }),
  fc.constantFrom("true", "Null", "1e3", "~", ".inf", "0x1F"),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.integer(),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(text, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

test("any value is written so that it reads back the same", () => {
  const readsBack = (member) => void expect(valueOfText(writePolicy({ member }))).toEqual({ member });
  fc.assert(fc.property(value, readsBack), { seed: 1, numRuns: 1000 });
});

test("any edits give the same on the text as on its value, and keep the comments elsewhere", () => {
  const path = fc.constantFrom(
    ["instructions"],
    ["tools", "get_order", "tier"],
    ["tools", "refund", "rules", 0],
    ["tools", "refund", "group"],
    ["read", "low"],
    ["hosts", "low", 1],
    ["skills", "x"],
  );
  const edit = fc.record({ op: fc.constantFrom("set", "remove"), path, value });
  const agrees = (edits) => {
    const result = applyEdits(TEXT, edits);
    expect(valueOfText(result)).toEqual(editValue(valueOfText(TEXT), edits));
    expect(result).toContain("# Reading is free.");
  };
  fc.assert(fc.property(fc.array(edit, { maxLength: 2 }), agrees), { seed: 1, numRuns: 300 });
});
