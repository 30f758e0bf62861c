import fc from "fast-check";
import { expect, test } from "vitest";
import { compileVerified, judge } from "@/lib/policy";
import { rank, referenceTier } from "./reference";

const RUNS = { seed: 20_300_101, numRuns: Number(process.env.PROPERTY_RUNS ?? 200) };
const oneOf = (words) => fc.constantFrom(...words.split(" "));
const joined = (part, separator, maxLength) =>
  fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(separator));
const glued = (...parts) => fc.tuple(...parts).map((pieces) => pieces.join(""));

const patterns = {
  path: glued(
    fc.constantFrom("", "", "/ws/", "/", "**/"),
    joined(oneOf("a b A .env a.key * ** *.key a* *a *.* a*y b* *b .e* *v A*"), "/", 2),
  ),
  host: glued(
    oneOf("a.example *.example *.a.example b.a.example * localhost 127.0.0.1"),
    fc.constantFrom("", "", ":443", ":81"),
  ),
  command: glued(oneOf("hg npm"), fc.constantFrom("", " push", " run", " run x"), fc.constantFrom("", " *")),
};
const path = glued(fc.constantFrom("", "", "/ws/", "/"), joined(oneOf("a b A .env a.key B.KEY .. . ws"), "/", 4));
const url = glued(
  oneOf("http:// https://"),
  oneOf("a.example A.example. b.a.example example localhost 127.1 c.test"),
  fc.constantFrom("", "/x", ":443", ":81/"),
);
const simple = glued(
  oneOf("hg npm /bin/hg"),
  fc.array(oneOf("push run x -v --tag"), { maxLength: 4 }).map((words) => words.map((word) => ` ${word}`).join("")),
);
const line = oneOf("&& || ; |").chain((operator) => joined(simple, ` ${operator} `, 2));

const table = (pattern) => {
  const list = (maxLength) => fc.array(pattern, { maxLength, size: "max" });
  return fc.record(
    { low: list(20), medium: list(2), high: list(2), deny: list(2), otherwise: oneOf("medium high") },
    { requiredKeys: ["low", "deny"] },
  );
};
const digit = fc.integer({ min: 0, max: 3 });
const operator = fc.oneof(
  ...["equals", "min", "below"].map((key) => fc.record({ [key]: digit })),
  ...["one_of", "none_of"].map((key) => fc.record({ [key]: fc.array(digit, { minLength: 1, maxLength: 3 }) })),
);
const condition = fc.tuple(operator, fc.boolean()).map(([operators, if_absent]) => ({ ...operators, if_absent }));
const conditions = fc.record({ a: condition, b: condition }, { requiredKeys: [] });
const rule = fc.record({ when: conditions, tier: oneOf("low low low low low medium high deny") });
const low = fc.constant({ tier: "low" });

const documents = fc.record({
  agent: fc.constant("probe"),
  workspace: fc.constant("/ws"),
  tools: fc.record({
    read_file: low,
    write_file: low,
    http_request: low,
    run_command: low,
    t: fc.record({
      input: fc.constant({ properties: { a: {}, b: {} } }),
      require: fc.oneof(fc.constant({}), conditions),
      rules: fc.array(rule, { maxLength: 14, size: "max" }),
    }),
  }),
  read: table(patterns.path),
  write: table(patterns.path),
  hosts: table(patterns.host),
  commands: table(patterns.command),
});

const value = fc.oneof({ arbitrary: digit, weight: 6 }, fc.array(digit, { maxLength: 2 }), fc.constant("1"));
const callOf = (tool, args) => fc.record({ tool: fc.constant(tool), args });
const calls = fc.array(
  fc.oneof(
    callOf("read_file", fc.record({ path })),
    callOf("write_file", fc.record({ path })),
    callOf("http_request", fc.record({ url })),
    callOf("run_command", fc.record({ command: line })),
    callOf("t", fc.record({ a: value, b: value }, { requiredKeys: [] })),
  ),
  { minLength: 1, maxLength: 40, size: "max" },
);

function tiersOf(document, batch) {
  const policy = compileVerified(document);
  return batch.map((call) => policy.decide(call).tier);
}

function reversed(node) {
  if (Array.isArray(node)) return node.map(reversed).reverse();
  if (typeof node !== "object") return node;
  return Object.fromEntries(
    Object.entries(node)
      .reverse()
      .map(([key, member]) => [key, reversed(member)]),
  );
}

test("the engine agrees with the reference evaluator", () => {
  const seen = new Set();
  fc.assert(
    fc.property(documents, calls, (document, batch) => {
      const tiers = tiersOf(document, batch);
      for (const [index, call] of batch.entries()) seen.add(`${call.tool} ${tiers[index]}`);
      expect(tiers).toEqual(batch.map((call) => referenceTier(document, call)));
    }),
    RUNS,
  );
  expect(seen.size, "every tool reached every tier").toBe(20);
});

test("order never matters", () => {
  fc.assert(
    fc.property(documents, calls, (document, batch) => {
      expect(tiersOf(reversed(document), batch.map(reversed))).toEqual(tiersOf(document, batch));
    }),
    RUNS,
  );
});

test("adding a deny never loosens, and nor does a guardrail or a scope", () => {
  fc.assert(
    fc.property(documents, documents, calls, (document, other, batch) => {
      const stricter = structuredClone(document);
      for (const name of ["read", "write", "hosts", "commands"]) stricter[name].deny.push(...other[name].deny);
      stricter.tools.t.rules.push(...other.tools.t.rules.map(({ when }) => ({ when, tier: "deny" })));
      const [before, after] = [tiersOf(document, batch), tiersOf(stricter, batch)];
      const policy = compileVerified(document as never);
      const tables = { ...other, tools: undefined } as never;
      for (const [index, call] of batch.entries()) {
        const tightened = [{ guardrails: tables }, { scope: tables }].map((facts) => judge(policy, call, facts).tier);
        for (const tier of [after[index], ...tightened]) expect(rank(tier)).toBeGreaterThanOrEqual(rank(before[index]));
      }
    }),
    RUNS,
  );
});

test("every spelling of a path gets one answer", () => {
  const segments = fc.array(oneOf("a b A .env a.key é"), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(
      documents,
      segments,
      oneOf("/ // /./ /x/../"),
      oneOf("read_file write_file"),
      (document, names, separator, tool) => {
        const plain = names.join("/");
        const spellings = [
          names.join(separator),
          `./${plain}/`,
          `/ws/${plain}`,
          `/../ws/${plain}/.`,
          `../ws/${plain}`,
          `~/${plain}`,
          plain.normalize("NFD"),
        ];
        const context = { home: "/ws" };
        const batch = [plain, ...spellings].map((path) => ({ tool, args: { path }, context }));
        const moved = { tool, args: { path: `../${plain}` }, context: { cwd: "/ws/sub" } };
        expect(new Set(tiersOf(document, [...batch, moved])).size).toBe(1);

        const windows = [
          plain,
          names.join("\\"),
          `C:\\WS\\${plain.toUpperCase()}`,
          `\\\\?\\c:\\ws\\${plain}.`,
          `./${plain}::$DATA`,
        ];
        const onWindows = windows.map((path) => ({ tool, args: { path } }));
        expect(new Set(tiersOf({ ...document, workspace: "C:\\ws" }, onWindows)).size).toBe(1);
      },
    ),
    RUNS,
  );
});
