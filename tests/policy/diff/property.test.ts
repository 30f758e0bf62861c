import fc from "fast-check";
import { expect, test } from "vitest";
import { compileVerified, judge, RANK, readDocument, TIERS } from "@/lib/policy";
import { diffPolicies, mayWiden } from "@/lib/policy/diff";
import { editValue } from "@/lib/policy/editing/edits";

const oneOf = fc.constantFrom;
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 3 });
const tier = oneOf(...TIERS);

const PATHS = ["**", "src/**", "src/*.ts", "src/a.ts", "docs/**", "**/*.key", "SRC/**", "/etc/**", "{src,docs}/*"];
const PATTERNS = {
  read: PATHS,
  write: PATHS,
  commands: [
    "*",
    "git *",
    "git push *",
    "git log *",
    "git push -f *",
    "git * main",
    "cat *",
    "CI=1 *",
    "env *",
    "env CI=1 *",
    "git log",
  ],
  hosts: ["*", "*.example.com", "a.example.com", "a.example.com:8443", "*:*", "localhost", "10.0.0.1", "b.example"],
};
const FILES = ["src/a.ts", "SRC/a.ts", "src/b/c.key", "docs/x.md", "/etc/x.key", "/etc/hosts", "top"];
const COMMANDS = [
  "git push",
  "/usr/bin/git -C . push -f",
  "git log",
  "git push main",
  "git -p log push",
  "CI=1 git log",
  "env CI=1 git log",
  "cat $X",
  "git log > $X",
  "ls",
  ...FILES.map((file) => `git add ${file}`),
  "cat src/a.ts",
];
const URLS = [
  "https://a.example.com",
  "https://a.example.com:8443",
  "http://localhost",
  "http://10.0.0.1",
  "https://b.example",
  "https://c.example",
];
const TABLE_CALLS = {
  read: [
    ...FILES.map((file_path) => ({ tool: "Read", args: { file_path } })),
    ...FILES.map((file_path) => ({ tool: "Write", args: { file_path } })),
  ],
  hosts: URLS.map((url) => ({ tool: "WebFetch", args: { url } })),
  commands: COMMANDS.map((command) => ({ tool: "Bash", args: { command } })),
};
const BUILT_INS = { Read: { tier: "low" }, Write: { tier: "low" }, Bash: { tier: "low" }, WebFetch: { tier: "low" } };

const table = (name) => {
  const list = maybe(fc.uniqueArray(oneOf(...PATTERNS[name]), { maxLength: 2 }));
  return fc.record({
    low: list,
    medium: list,
    high: list,
    deny: list,
    otherwise: oneOf(undefined, undefined, "medium", "high"),
  });
};

const conditions = fc.record(
  {
    amount: oneOf({ max: 50 }, { max: 100 }, { above: 50 }, { min: 50, below: 100 }, { equals: 50 }, { none_of: [50] }),
    tenant: oneOf(
      { equals_context: "tenant" },
      { equals: "a" },
      { one_of: ["a", "b"] },
      { prefix: "a" },
      { none_of: ["a"] },
    ),
    note: oneOf(
      { present: true },
      { present: false },
      { equals: "x", if_absent: true },
      { max: 5, if_absent: false },
      { glob: ["src/**"], if_absent: false },
      { glob: ["src/**", "**/*.key"], if_absent: false },
      { host: ["a.example.com"], if_absent: false },
    ),
  },
  { requiredKeys: [] },
);
const rule = fc.record({ when: conditions, tier });
const INPUT = {
  type: "object",
  properties: { amount: { type: "number" }, tenant: { type: "string" }, note: {} },
  required: ["amount", "tenant"],
};
const RULE_CALLS = [10, 50, 70, 200].flatMap((amount) =>
  ["a", "ab", "b"].flatMap((tenant) =>
    [
      undefined,
      "x",
      3,
      "src/a.ts",
      "SRC/a.ts",
      "/etc/x.key",
      "https://a.example.com:8443",
      "https://a.example.com",
      ["x", 3],
    ].flatMap((note) =>
      [{}, { tenant: "a" }].map((context) => ({ tool: "pay", args: { amount, tenant, note }, context })),
    ),
  ),
);

/** Also counts the changes that were called narrower, so that flagging everything would fail. */
function holds(cases, calls, numRuns, facts = {}) {
  const seen = { looser: 0, onlyNarrower: 0 };
  fc.assert(
    fc.property(cases, ([start, edits]) => {
      const [before, after] = [start, editValue(start, edits)].map((value) => readDocument(value));
      fc.pre(before.ok && after.ok);
      const changes = diffPolicies(before.document, after.document);
      const [old, current] = [before, after].map(({ document }) => compileVerified(document));
      const rank = (policy, call) => RANK[judge(policy, call, { guardrails: {}, ...facts }).tier];
      const looser = calls.find((call) => rank(current, call) < rank(old, call));
      if (looser) seen.looser++;
      if (changes.some(mayWiden)) return;
      if (changes.length > 0) seen.onlyNarrower++;
      expect(looser, JSON.stringify(changes)).toBeUndefined();
    }),
    { seed: 3, numRuns },
  );
  expect(seen.looser).toBeGreaterThan(numRuns / 30);
  expect(seen.onlyNarrower).toBeGreaterThan(numRuns / 10);
}

const tableEdit = (name, at) =>
  fc.oneof(
    fc.record({ op: oneOf("append"), path: tier.map((key) => [...at, key]), value: oneOf(...PATTERNS[name]) }),
    fc.record({ op: oneOf("remove"), path: oneOf(...TIERS.map((key) => [...at, key, 0]), [...at, "otherwise"], at) }),
    fc.record({ op: oneOf("set"), path: oneOf([...at, "otherwise"]), value: oneOf("medium", "high") }),
  );
const OPEN = {
  agent: "a",
  workspace: "/w",
  tools: BUILT_INS,
  read: { low: ["**"] },
  write: { low: ["**"] },
  commands: { low: ["*"] },
  hosts: { low: ["*"] },
};
const ALL_CALLS = Object.values(TABLE_CALLS).flat();

test.each(Object.keys(PATTERNS))("a call that a change to %s loosens is flagged", (name) => {
  const start = table(name).map((value) => ({ ...OPEN, [name]: value }));
  holds(fc.tuple(start, fc.array(tableEdit(name, [name]), { minLength: 1, maxLength: 2 })), ALL_CALLS, 250);
});

test("a call that a change to a task's scope loosens is flagged", () => {
  const start = table("commands").map((commands) => ({ ...OPEN, tasks: { t: { scope: { commands } } } }));
  const edit = fc.oneof(
    tableEdit("commands", ["tasks", "t", "scope", "commands"]),
    fc.record({ op: oneOf("set"), path: oneOf(["tasks", "t", "min_tier"]), value: tier }),
  );
  holds(fc.tuple(start, fc.array(edit, { minLength: 1, maxLength: 2 })), TABLE_CALLS.commands, 200, { taskType: "t" });
});

test("a call that a change to a tool's rules loosens is flagged", () => {
  const at = ["tools", "pay"];
  const start = fc
    .record({ input: oneOf(INPUT), require: maybe(conditions), rules: fc.array(rule, { minLength: 2, maxLength: 3 }) })
    .map((pay) => ({ agent: "a", workspace: "/w", tools: { pay } }));
  const edit = fc.oneof(
    fc.record({ op: oneOf("append"), path: oneOf([...at, "rules"]), value: rule }),
    fc.record({
      op: oneOf("remove"),
      path: oneOf([...at, "rules", 1], [...at, "require"], [...at, "rules", 0, "when", "note"]),
    }),
    fc.record({ op: oneOf("set"), path: oneOf([...at, "rules", 0, "tier"]), value: tier }),
    fc.record({ op: oneOf("set"), path: oneOf([...at, "rules", 0, "when"], [...at, "require"]), value: conditions }),
  );
  holds(fc.tuple(start, fc.array(edit, { minLength: 1, maxLength: 2 })), RULE_CALLS, 200);
});
