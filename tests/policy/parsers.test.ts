import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compilePolicy, readPolicy } from "@/lib/policy";
import { writePolicy } from "@/lib/policy/editing/write";
import { Source } from "@/lib/policy/reading/source";
import { CODING_TEMPLATE } from "@/lib/policy/templates";
import { withTables } from "./support";

const check = (property, numRuns) => fc.assert(property, { seed: 13, numRuns });
const madeOf = (pieces, maxLength) => fc.string({ unit: fc.constantFrom(...pieces), maxLength });

const SHELL = [
  ..." \n;&|<>(){}[]$`'\"\\*?=~#!-",
  "cat ",
  "cd ",
  "git ",
  "mv ",
  "bash -c ",
  "<<",
  "$(",
  "if ",
  "a",
  ".env",
];
const { policy } = withTables({ read: { low: ["**"], deny: ["**/.env"] }, commands: { low: ["*"], deny: ["rm *"] } });
const run = (command) => policy.decide({ tool: "run_command", args: { command } });

test("any command line gets a decision with a reason of its own, never a fault of the engine", () => {
  check(
    fc.property(madeOf(SHELL, 14), (command) => void expect(run(command).reason).not.toContain("could not be judged")),
    2000,
  );
});

test("a word that is taken as plain text is the word that Bash makes of it", () => {
  const pieces = ["a", "b", ",", "{", "}", "'", '"', "\\", "$'\\x61'", "''", "=", "#", "!", "é", "\\\n", "\\ "];
  const judged = fc.sample(madeOf(pieces, 7), { seed: 13, numRuns: 1500 }).flatMap((word) => {
    const { decision, findings } = policy.inspect({ tool: "run_command", args: { command: `echo ${word} end` } });
    const commands = findings.filter(({ kind }) => kind === "command");
    return decision.tier === "low" && commands.length === 1 ? [{ word, ours: commands[0].subject }] : [];
  });
  const script = judged.map(({ word }) => `printf '%s ' echo ${word} end\nprintf '\\0'\n`).join("");
  const printed = execFileSync("bash", ["--norc"], { input: script, encoding: "utf8" }).split("\0");
  expect(judged.length).toBeGreaterThan(500);
  expect(judged.map(({ word }, index) => ({ word, ours: printed[index].slice(0, -1) }))).toEqual(judged);
});

test("a denied command is denied in any nest of shell syntax and wrappers", () => {
  const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
  const nests = [
    (line) => `true && ${line}`,
    (line) => `( ${line} )`,
    (line) => `{ ${line}; } | cat`,
    (line) => `echo "$( ${line} )"`,
    (line) => `cat <( ${line} )`,
    (line) => `if true; then ${line}; fi`,
    (line) => `bash -c ${quoted(line)}`,
    (line) => `timeout 5 env -i sh -ec ${quoted(line)}`,
    (line) => `find . -exec sh -c ${quoted(line)} \\;`,
    (line) => `bash <<< ${quoted(line)}`,
  ];
  check(
    fc.property(fc.array(fc.constantFrom(...nests), { maxLength: 4 }), (layers) => {
      const nested = (line) => run(layers.reduce((inner, nest) => nest(inner), line));
      expect([nested("rm a").tier, nested("cat .env").tier]).toEqual(["deny", "deny"]);
      if (layers.length < 3) expect(nested("cat a").tier).not.toBe("deny");
    }),
    300,
  );
});

test("a table that isn't granted is denied in any nest of queries", () => {
  const analyst = compilePolicy({
    agent: "a",
    tools: { sql_query: { tier: "low" } },
    tables: { orders: { read: "low" } },
  });
  const nests = [
    (query) => `SELECT * FROM (${query}) s`,
    (query) => `SELECT coalesce((${query}), 1)`,
    (query) => `SELECT 1 FROM orders WHERE EXISTS (${query})`,
    (query) => `WITH other AS (${query}) SELECT 1`,
    (query) => `(${query}) UNION SELECT 1`,
    (query) => `SELECT 1 FROM orders ORDER BY (${query}) LIMIT 1`,
    (query) => `SELECT 1 FROM orders a JOIN LATERAL (${query}) b ON true`,
    (query) => `SELECT count(*) OVER (PARTITION BY (${query})) FROM unnest(ARRAY[1])`,
    (query) => `VALUES (CASE WHEN true THEN (${query}) END)`,
  ];
  check(
    fc.property(fc.array(fc.constantFrom(...nests), { maxLength: 5 }), (layers) => {
      const sqlOn = (table) => layers.reduce((inner, nest) => nest(inner), `SELECT 1 FROM ${table}`);
      const tiers = ["orders", "secrets"].map(
        (table) => analyst.decide({ tool: "sql_query", args: { sql: sqlOn(table) } }).tier,
      );
      expect(tiers).toEqual(["low", "deny"]);
    }),
    300,
  );
});

test("a policy with any slip of the hand is read, or refused with a line", () => {
  const source = CODING_TEMPLATE.source("coder").split("\n");
  const excerpt = ["agent: a", ...source.slice(source.indexOf("write:"), source.indexOf("commands:") + 8)].join("\n");
  check(
    fc.property(
      fc.nat(excerpt.length),
      fc.nat(6),
      madeOf([..."{}[]:,*&!|>\"'#-?% \n\t", "<<", "---"], 3),
      (at, cut, typed) => {
        const { ok, problems } = readPolicy(excerpt.slice(0, at) + typed + excerpt.slice(at + cut));
        if (!ok) expect(problems[0].line).toBeGreaterThan(0);
      },
    ),
    500,
  );
});

test("any value that is written as a policy is read back the same", () => {
  const text = madeOf([..."a1.:#-'\" \n\t\r*é\u0085\u2028\0", "null", "~", "<<", "1e3", "---"], 5);
  const { value } = fc.letrec((self) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.constantFrom(null, true, 0, -1.5, 1e21),
      fc.array(self("value"), { maxLength: 3 }),
      fc.dictionary(text, self("value"), { maxKeys: 3, noNullPrototype: true }),
    ),
  }));
  check(
    fc.property(value, (tools) => void expect(new Source(writePolicy({ tools })).value).toEqual({ tools })),
    1000,
  );
});
