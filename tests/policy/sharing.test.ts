import { expect, test } from "vitest";
import { compilePolicy } from "@/lib/policy";

const input = { type: "object", properties: { path: { type: "string" } }, required: ["path"] };
const tools = { open: { input, kinds: { path: "read" }, tier: "low" } };

test("policies that share a tool judge it by their own tables", () => {
  const [loose, strict] = [{ low: ["**"] }, { medium: ["**"] }].map((read) =>
    compilePolicy({ agent: "reader", workspace: "/srv", tools, read }),
  );
  expect(loose.toolNamed("open")).toBe(strict.toolNamed("open"));
  const answers = [loose, strict].map((policy) => [
    policy.decide({ tool: "open", args: { path: "a.md" } }).tier,
    policy.isSensitive("open"),
  ]);
  expect(answers).toEqual([
    ["low", false],
    ["medium", true],
  ]);
});
