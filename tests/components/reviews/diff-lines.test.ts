import { createPatch } from "diff";
import { expect, test } from "vitest";
import { linesOfDiff } from "@/components/reviews/diff-lines";

const shown = (diff) => linesOfDiff(diff).map(({ sign, text }) => sign + text);

test("shows lines that look like a diff's own as the content that they are", () => {
  const diff = createPatch(
    "notes.md",
    "keep\r\n-- old\r\n",
    "keep\r\n++ new\r\n@@ -1 +1 @@\r\n\\ No newline at end of file",
  );
  expect(shown(diff)).toEqual([
    "@Line 1",
    " keep",
    "--- old",
    "+++ new",
    "+@@ -1 +1 @@",
    "+\\ No newline at end of file",
  ]);
});

test("reads a diff that was cut, and hides nothing of one that is not a diff", () => {
  expect(shown(createPatch("a", "", "one\ntwo\n").slice(0, -2))).toEqual(["@Line 1", "+one", "+tw"]);
  expect(shown("some\nwords")).toEqual([" some", " words"]);
  expect(shown(createPatch("a", "", ""))).toEqual([]);
});
