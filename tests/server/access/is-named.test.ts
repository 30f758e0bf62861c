import { expect, test } from "vitest";
import { isNamed } from "@/lib/server/access/is-named";

const kim = {
  id: "0c9d7a52-6f0b-4c57-9e44-0b7a1f2d9c63",
  email: "kim@example.com",
  identity: "https://idp.example 00uA1b",
};

test.each([
  " Kim@Example.com\u00a0",
  "k\u200bim @ example.com",
  "ｋｉｍ＠example.com",
  "Kim Lee <kim@example.com>",
  "mailto:kim@example.com",
  kim.id.toUpperCase(),
  "00uA1b",
  kim.identity,
])("%j is the person", (user) => expect(isNamed(kim, user)).toBe(true));

test.each([undefined, " ", "akim@example.com", "https://idp.example", "kim@example.com <lee@example.com>"])(
  "%j is someone else",
  (user) => expect(isNamed(kim, user)).toBe(false),
);
