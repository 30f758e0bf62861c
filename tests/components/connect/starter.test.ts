import { expect, test } from "vitest";
import { gatewayPolicy } from "@/components/connect/starter";
import { compilePolicy } from "@/lib/policy";

const tierOf = (policy, tool, args) => policy.decide({ tool, args, context: { workspace: "/srv/notes" } }).tier;

test("the gateway's starter policy allows nothing, until granting a file tool is enough to use it", () => {
  const starter = compilePolicy(gatewayPolicy("desk"));
  expect(tierOf(starter, "files/read_text_file", { path: "plan.md" })).toBe("deny");

  const tools = { "files/read_text_file": { tier: "low" }, "files/write_file": { tier: "low" } };
  const granted = compilePolicy({ ...starter.document, tools });
  expect(tierOf(granted, "files/read_text_file", { path: "plan.md" })).toBe("low");
  expect(tierOf(granted, "files/write_file", { path: "plan.md", content: "" })).toBe("medium");
  for (const path of ["/etc/passwd", "keys/credentials.json"])
    expect(tierOf(granted, "files/read_text_file", { path })).toBe("deny");
});
