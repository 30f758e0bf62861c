import { expect, test } from "vitest";
import { applyTyped } from "@/components/inbox/edited-arguments";
import { fileChanges } from "@/components/inbox/file-changes";
import { groupFloods } from "@/components/inbox/grouping";
import { sentenceOf } from "@/components/inbox/wording";

test.each([
  [{ amount: 900, currency: "EUR" }, {}, "ops wants to use t for 900 EUR"],
  [{ to: ["a@example.com", "b@example.com"] }, {}, "ops wants to use t to a@example.com b@example.com"],
  [{ line: "git push" }, { line: "command" }, "ops wants to use t to run git push"],
  [{ line: `echo ${"x".repeat(90)}; rm -r .` }, { line: "command" }, "ops wants to use t"],
])("the sentence for %j never holds part of a value", (args, kinds, sentence) => {
  expect(sentenceOf({ agent: "ops", tool: "t", status: "pending", args, kinds }).flat().join("")).toBe(sentence);
});

test("the sentence does not give an approver's edit as the agent's wish", () => {
  const edited = {
    agent: "ops",
    tool: "t",
    status: "approved",
    args: { amount: 9 },
    edited_args: { amount: 5 },
    kinds: {},
  };
  expect(sentenceOf(edited).flat().join("")).toBe("ops's call was edited to use t for 5");
});

test("typing keeps each argument's type and line ends, and leaves the rest alone", () => {
  const original = { amount: 9, id: "7", text: "a\r\nb", cc: ["x"], raw: "a\rb" };
  expect(applyTyped(original, { amount: " ５ ", id: "8", text: "a\nc", cc: null })).toEqual({
    args: { amount: 5, id: "8", text: "a\r\nc", raw: "a\rb" },
    faults: new Map(),
  });
  expect([...applyTyped(original, { amount: "1,000", cc: "[x" }).faults.keys()]).toEqual(["amount", "cc"]);
});

test("an argument that a diff can't show whole stays among the arguments", () => {
  const edits = [{ old_string: "a", new_string: "b", replace_all: true }];
  expect(fileChanges({ kinds: { path: "write" }, args: { path: "f", edits } })).toEqual({
    changes: [],
    rest: { path: "f", edits },
  });
  expect(fileChanges({ kinds: { path: "write" }, args: { path: "f", ...edits[0] } })).toMatchObject({
    changes: [{ before: "a", after: "b" }],
    rest: { path: "f", replace_all: true },
  });
});

test("five like requests are gathered where the first stands", () => {
  const requests = [..."abaaabac"].map((tool) => ({ agent: "ops", tool }));
  expect(groupFloods(requests).map((group) => group.map(({ tool }) => tool).join(""))).toEqual([
    "aaaaa",
    "b",
    "b",
    "c",
  ]);
});
