import { CompletionContext } from "@codemirror/autocomplete";
import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { completePolicy } from "@/components/agents/editor/completion";

function offered(doc) {
  const result = completePolicy(new CompletionContext(EditorState.create({ doc }), doc.length, true));
  return result?.options.map(({ label }) => label) ?? [];
}

test.each([
  ["at the top", "agent: a\nto", "tools"],
  ["after a section", "tools:\n  a:\n    tier: low\n\nho", "hosts"],
  ["under a tool", "tools:\n  crm/get_order:\n    # a note: here\n    ", "require"],
  ["a built-in tool", "tools:\n  ", "read_file"],
  ["a tier", "tools:\n  a:\n    tier: ", "medium"],
  ["in a rule", "tools:\n  a:\n    rules:\n      - tier: low\n        wh", "when"],
  ["in a list at its key's column", "tests:\n- tool: a\n- tool: b\n  ex", "expect"],
  ["in brackets", 'tools:\n  "a:b":\n    rules:\n      - { when: { amount: { max: 5, ', "if_absent"],
  ["after closed brackets", "tools:\n  a:\n    rules: [{ when: { x: { one_of: [1, 2] } }, tier: ", "high"],
  ["after a block of text", "instructions: |\n  Say { this: [\n\n  and that\nlim", "limits"],
  ["one of several shapes", "limits: ", "off"],
])("%s", (_name, text, label) => {
  expect(offered(text)).toContain(label);
});

test.each([
  ["a comment", "agent: a # to"],
  ["a block of text", "instructions: |\n  to"],
  ["free text", "description: to"],
])("nothing is offered in %s", (_name, text) => {
  expect(offered(text)).toEqual([]);
});
