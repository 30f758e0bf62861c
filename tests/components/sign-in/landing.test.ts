import { expect, test } from "vitest";
import { landingAddress } from "@/components/sign-in/landing";

const origin = "https://gatehouse.example";

test("signing in returns to the page that was asked for", () => {
  expect(landingAddress("/inbox?id=1#top", ["admin"], origin)).toBe(`${origin}/inbox?id=1#top`);
});

test.each([
  "//other.example",
  "/\\other.example",
  "https://other.example",
  "javascript:alert(1)",
  `blob:${origin}/1`,
  "http://",
])("it never leaves for %s", (next) => expect(landingAddress(next, ["admin"], origin)).toBe(`${origin}/`));

test("an approver lands on the inbox", () => {
  expect(landingAddress(null, ["approver"], origin)).toBe(`${origin}/inbox`);
});
