import { expect, test } from "vitest";
import { readToolList } from "@/lib/policy/import/tool-list";

test("a description is kept to the character, also across Unicode's own line breaks", () => {
  const description = "first\u2028second\u2029  third";
  const text = JSON.stringify({ tools: [{ name: "look", description, inputSchema: { type: "object" } }] }, null, "\t");
  expect(readToolList(text).tools[0].description).toBe(description);
});
