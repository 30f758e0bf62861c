import { expect, test } from "vitest";
import { FILTERS, layOut } from "@/components/matrix/layout";

const matrix = {
  tools: ["unlisted", "denied", "granted", "removed"].map((name) => ({ name, group: "shop" })),
  cells: [{ tiers: ["deny"] }, { tiers: ["low"] }, { tiers: [], edited: true }],
  agents: [
    { name: "support", cells: { 1: 0, 2: 1 } },
    { name: "billing", cells: { 3: 2 } },
  ],
};

test.each([
  [{ show: "granted" }, ["granted"]],
  [{ show: "edited" }, ["removed"]],
  [{ show: "edited", agents: "support" }, []],
])("%o leaves %o", (filters, names) => {
  expect(layOut(matrix, { ...FILTERS, ...filters }).tools.map(({ name }) => name)).toEqual(names);
});
