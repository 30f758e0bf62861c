import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { COMMANDS } from "@/lib/cli/commands";
import { formatProblem, readPolicy, runPolicyTests } from "@/lib/policy";
import { ownDrill } from "@/lib/policy/drills/drill";
import { blocksOf, commandsOf, pages, textOf } from "./manual";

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

test("every command and option that the manual names exists", async () => {
  const optionsOf = {};
  for (const [name, { load }] of Object.entries(COMMANDS))
    optionsOf[name] = Object.entries((await load()).default.options).flatMap(([long, { short }]) => [
      `--${long}`,
      `-${short}`,
      "--help",
    ]);
  // "gatehouse approval" is the start of a passkey's challenge.
  const lines = pages.flatMap((page) => [
    ...textOf(page).matchAll(/(?:^|[`|] ?)gatehouse (?!approval`)([a-z-]+)([^`|#\n]*)/gm),
  ]);
  const unknown = lines.flatMap(([line, name, rest]) => {
    const options = rest.split(" -- ")[0].match(/(?<= )--?[a-z][a-z-]*/g) ?? [];
    return optionsOf[name] && options.every((option) => optionsOf[name].includes(option)) ? [] : line;
  });
  expect(lines.length).toBeGreaterThan(30);
  expect(unknown).toEqual([]);

  // An option that stands by itself may be the server's.
  const known = new Set([...Object.values(optionsOf).flat(), ...textOf("lib/server/main.ts").match(/--[a-z-]+/g)]);
  const alone = pages.flatMap((page) =>
    [...textOf(page).matchAll(/`(--[a-z-]+)(?: [^`]*)?`/g)].map(([, name]) => name),
  );
  expect(alone.filter((name) => !known.has(name))).toEqual([]);
});

test("no example is added that no test runs", () => {
  // The launcher and the install from git have tests of their own; Caddy needs a domain, and the benchmark its peers.
  expect(
    commandsOf("other")
      .map((line) =>
        line
          .replace(/^\w+=\S+ /, "")
          .split(" ")
          .slice(0, 2)
          .join(" "),
      )
      .sort(),
  ).toEqual([
    "caddy reverse-proxy",
    "mkdir gatehouse",
    "node_modules/.bin/gatehouse-server",
    "npm install",
    "npm run",
    "npm run",
    "npm start",
    "npm start",
    "npm test",
  ]);
  const inOtherLanguages = pages.flatMap((page) =>
    [...textOf(page).matchAll(/^ *```(?!sh$|yaml$)(\w+)/gm)].map(([, language]) => `${page} ${language}`),
  );
  expect(inOtherLanguages).toEqual([
    "README.md js",
    "docs/frameworks.md ts",
    "docs/mcp.md json",
    "docs/mcp.md json",
    "docs/notifications.md json",
    "docs/operations.md nginx",
    "docs/sandbox.md ts",
    "docs/sdk.md ts",
    "docs/sdk.md ts",
  ]);
});
