import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compilePolicy } from "@/lib/policy";
import { exportPolicy } from "@/lib/policy/export";
import { importFiles } from "@/lib/policy/import";
import { permissionsOf, RESAVED, RESPACED } from "./support";

const corpus = process.env.GATEHOUSE_CORPUS ?? "";
const isThere = existsSync(`${corpus}/skills`);
const fileAt = (name) => ({ name, text: readFileSync(`${corpus}/${name}`, "utf8") });
const names = (isThere ? ["skills", "agents", "claude-settings", "mcp-tools", "mcp-configs"] : [])
  .flatMap((folder) => readdirSync(`${corpus}/${folder}`, { recursive: true }).map((name) => `${folder}/${name}`))
  .filter((name) => /\.(?:md|json)$/.test(name) && name !== "mcp-tools/docker.json");

describe.skipIf(!isThere)("real files, from GATEHOUSE_CORPUS", () => {
  test.each(names)("%s imports, however it was saved, and survives an export", (name) => {
    const { text } = fileAt(name);
    const { source, document } = importFiles([{ name, text }]);
    expect(compilePolicy(source).document).toEqual(document);
    const again = (change) => importFiles([{ name, text: change(text) }]).document;
    const isLarge = text.length > 100_000;
    for (const change of Object.values(RESAVED).slice(isLarge ? 1 : 0)) expect(again(change)).toEqual(document);
    if (isLarge) return;
    for (const change of Object.values(RESPACED)) expect(permissionsOf(again(change))).toEqual(permissionsOf(document));
    expect(importFiles(exportPolicy(source).map(({ path, text }) => ({ name: path, text }))).source).toBe(source);
  });

  test.each([
    ["agents/claude-code-action--test-coverage-reviewer.md", 8],
    ["skills/awesome-copilot--azure-role-selector/SKILL.md", 4],
    ["skills/mandrel--diagnose-friction/SKILL.md", 2],
    ["agents/wshobson-agents--arm-cortex-expert.md", 0],
    ["mcp-tools/github.json", 117],
  ])("%s keeps its %i tools", (name, count) => {
    expect(Object.keys(importFiles([fileAt(name)]).document.tools ?? {})).toHaveLength(count);
  });

  test("a list of example values instead of schemas is refused, with its line", () => {
    expect(() => importFiles([fileAt("mcp-tools/docker.json")])).toThrow(
      expect.objectContaining({ line: 6, message: expect.stringContaining('inputSchema of "list_containers"') }),
    );
  });
});
