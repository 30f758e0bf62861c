import { expect, test } from "vitest";
import { formatBytes, formatDuration, formatRelative } from "@/components/ui/format";

test.each([
  [0.42, "0.42 ms"],
  [999.9, "999 ms"],
  [59_999, "59.9 s"],
  [200_000, "3 min 20 s"],
  [3_600_000, "1 h"],
  [187_200_000, "2 d 4 h"],
])("%d ms reads %s", (ms, text) => expect(formatDuration(ms)).toBe(text));

test.each([
  [2000, "just now"],
  [-90_000, "1 min ago"],
  [10_800_000, "in 3 h"],
  [2_591_990_000, "in 30 d"],
])("%d ms from now reads %s", (offset, text) => expect(formatRelative(offset, 0)).toBe(text));

test.each([
  [0, "0 B"],
  [1000, "1 kB"],
  [1_540_000, "1.5 MB"],
])("%d bytes reads %s", (bytes, text) => expect(formatBytes(bytes)).toBe(text));
