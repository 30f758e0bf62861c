import { expect, test } from "vitest";
import { compilePolicy, compileVerified, judge } from "@/lib/policy";
import { diffPolicies } from "@/lib/policy/diff";
import { editValue } from "@/lib/policy/editing/edits";

const { document } = compilePolicy(`
agent: a
tools:
  Read: { tier: low }
  pay:
    input: { type: object, properties: { amount: { type: number } }, required: [amount] }
    require: { amount: { above: 0 } }
    returns: [id]
    rules: [{ when: { amount: { max: 50 } }, tier: low }, { when: { amount: { above: 500 } }, tier: high }]
write: { low: ["**"], deny: [.git/**] }
commands: { low: [git log *], medium: [npm install *] }
limits: { calls_per_day: 100 }
`);

test("a grant that shrinks from the whole disk to a folder is only narrower", () => {
  const [disk, workspace, home] = ["/**", "**", "~/notes/**"].map((low) => ({ ...document, read: { low: [low] } }));
  const directions = (before, after) => diffPolicies(before, after).map(({ direction }) => direction);
  expect(directions(disk, workspace)).toEqual(expect.not.arrayContaining(["wider"]));
  expect(directions(disk, workspace)).toContain("narrower");
  expect(directions(disk, home)).not.toContain("wider");
  expect(directions(workspace, disk)).toContain("wider");
});

test.each([
  ["tools.Read.tier", "high", "narrower", "Calling Read needs approval with a written justification; it was allowed."],
  ["tools.Bash", { tier: "medium" }, "wider", "Bash is added: it needs approval."],
  ["tools.Read", undefined, "narrower", "Read is removed, and so is denied."],
  [
    "tools.pay.rules.0.when.amount.max",
    80,
    "wider",
    "Calling pay is allowed when amount is at most 80; it was allowed when amount is at most 50.",
  ],
  ["tools.pay.rules.0.when.amount.max", 20, "narrower", /at most 20/],
  ["tools.pay.require", undefined, "wider", "pay no longer requires that amount is above 0."],
  ["tools.pay.returns", undefined, "wider", "From pay, the model sees every field."],
  ["tools.pay.input.properties.note", {}, "wider", "The input schema of pay changes: it gains note."],
  ["tools.pay.extra_args", "allow", "wider", /any extra argument/],
  ["write.deny", undefined, "wider", 'Writing ".git/**" is no longer listed; it was denied.'],
  ["write.high", ["src/**"], "narrower", /^Writing "src\/\*\*" needs approval/],
  ["commands.medium", undefined, "narrower", /no longer listed/],
  ["commands.otherwise", "medium", "wider", "Running any other command needs approval; it was denied."],
  ["hosts.low", ["*.example.com"], "wider", 'Contacting "*.example.com" is allowed.'],
  ["filters.out.modes.secret", "off", "wider", "In arguments and answers, secret is not looked for; it was redacted."],
  ["filters.in.block", ["card"], "narrower", /card is blocked/],
  ["limits.calls_per_day", 50, "narrower", "limits.calls_per_day changes from 100 to 50."],
  ["limits", "off", "wider", /off/],
  ["offline_for", "2h", "wider", /2h/],
  ["observe_until", "2020-01-01", "wider", /only observes/],
  ["workspace", "/", "mixed", /start at \//],
  ["instructions", "Be brief.", "neutral", /instructions is added/],
  ["future.low", ["orders"], "mixed", "future.low is set to [orders]."],
  ["unheard_of.depth", 3, "mixed", "unheard_of.depth is set to 3."],
  ["tools.pay.unheard_of", true, "mixed", /unheard_of/],
  ["write.unheard_of", ["a"], "mixed", /unheard_of/],
])("%s becoming %j is %s", (place, value, direction, text) => {
  const path = place.split(".").map((key) => (/^\d$/.test(key) ? Number(key) : key));
  const after = editValue(document, [{ op: value === undefined ? "remove" : "set", path, value }]);
  expect(diffPolicies(document, after)).toMatchObject([
    { direction, text: text instanceof RegExp ? expect.stringMatching(text) : text },
  ]);
});

test("order is no change, and a first version's grants are all wider", () => {
  const rules = [...document.tools.pay.rules].reverse();
  expect(
    diffPolicies(document, editValue(document, [{ op: "set", path: ["tools", "pay", "rules"], value: rules }])),
  ).toEqual([]);
  expect(diffPolicies(undefined, document).filter(({ direction }) => direction === "wider")).toHaveLength(5);
});

const tierUnder = (policy, call, facts?) => judge(compileVerified(policy), call, { guardrails: {}, ...facts }).tier;

test("a tool that stops being sensitive is wider, as flagged content no longer holds it back", () => {
  const call = { tool: "pay", args: { amount: 5 } };
  const after = editValue(document, [{ op: "set", path: ["tools", "pay", "rules", 1, "tier"], value: "deny" }]);
  expect([document, after].map((policy) => tierUnder(policy, call, { flagged: true }))).toEqual(["medium", "low"]);
  expect(diffPolicies(document, after)).toMatchObject([
    { direction: "narrower" },
    { direction: "wider", text: expect.stringMatching(/^No longer sensitive.*: pay\.$/) },
  ]);

  const [asking, closed] = [{ otherwise: "medium" }, {}].map((rest) => ({
    ...document,
    read: { low: ["**"], ...rest },
  }));
  expect(diffPolicies(asking, closed).at(-1)).toMatchObject({ direction: "wider", path: ["tools", "Read"] });
});

test("a command that falls from high to another subcommand's medium is not only narrower", () => {
  const call = { tool: "Bash", args: { command: "git -C log push" }, context: { workspace: "/w" } };
  const after = { agent: "a", tools: { Bash: { tier: "low" } }, commands: { medium: ["git log *"] } };
  const before = { ...after, commands: { ...after.commands, high: ["git push *"] } };
  expect([before, after].map((policy) => tierUnder(policy, call))).toEqual(["high", "medium"]);
  expect(diffPolicies(before, after)).toMatchObject([{ direction: "mixed" }]);
});
