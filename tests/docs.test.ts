import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { formatProblem, readPolicy, runPolicyTests } from "@/lib/policy";
import { ownDrill } from "@/lib/policy/drills/drill";
import { arrange } from "@/tests/runtime/support";
import { useApi } from "@/tests/support/api";

const api = useApi();
const pages = ["README.md", ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []))];
const textOf = (page) => readFileSync(page, "utf8");
const blocksOf = (page, language) =>
  [...textOf(page).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(([, code]) => code);

test("every policy and drill in the manual is valid, and the policies pass their own tests", async () => {
  // A fragment is read as part of a policy that has the tool which fragments speak of.
  const refund = {
    input: { type: "object", properties: { amount: { type: "number" } }, required: ["amount"] },
    tier: "low",
  };
  const examples = pages.flatMap((page) => blocksOf(page, "yaml").map((code) => [page, parse(code)]));
  const faults = examples.flatMap(([page, example]) => {
    if (Array.isArray(example)) return example.flatMap((drill) => ownDrill.safeParse(drill).error?.message ?? []);
    const { policy, problems = [] } = readPolicy({ agent: "example", tools: { "crm/refund": refund }, ...example });
    const failed = policy ? runPolicyTests(policy).filter(({ passed }) => !passed) : [];
    return [
      ...problems.map((problem) => formatProblem(problem, page)),
      ...failed.map(({ name }) => `${page}: ${name}`),
    ];
  });
  expect(examples.length).toBeGreaterThan(10);
  expect(faults).toEqual([]);
});

test("every link in the manual leads to a file, and to a heading in it", () => {
  const anchorsOf = (page) =>
    [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("the README's program runs under the README's policy", { timeout: 120_000 }, async () => {
  const scene = await arrange(api);
  await api.publish(blocksOf("README.md", "yaml")[0]);
  const { key } = await api.runtimeKey(["support"]);
  const code = blocksOf("README.md", "js")[0].replace('import { connect } from "gatehouse";', "");
  const { lines, exited } = await scene.program(code, { GATEHOUSE_KEY: key });
  expect([await exited, lines]).toEqual([0, ["Refunded 12"]]);
});
