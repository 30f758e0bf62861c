import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { ValueView } from "@/components/ui/value-view";

const read = (value) => renderToStaticMarkup(createElement(ValueView, { value })).replace(/<[^>]+>/g, "");

test("a number is shown exactly, and differs from the same digits as text", () => {
  expect(read(1234.56789)).toBe("1234.56789");
  expect(read("1234.56789")).toBe("“1234.56789”");
});

test("whatever is held back is counted", () => {
  expect(read("x".repeat(1500))).toContain("Show all (300 more characters)");
  expect(read(Array(26).fill(0))).toContain("Show all (1 more item)");
  expect(read("x".repeat(1200))).not.toContain("Show all");
});

test("keys, deep values and markup stay readable text", () => {
  expect(read({ "to\u202E": "<b>" })).toBe("toU+202E&lt;b&gt;");
  expect(read({ a: { b: { c: { d: { e: ["deep\u200B"] } } } } })).toContain("deepU+200B");
});
