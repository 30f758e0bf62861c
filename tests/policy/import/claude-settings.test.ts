import fc from "fast-check";
import { expect, test } from "vitest";
import { RANK } from "@/lib/policy";
import { imported, settings } from "./support";

test.each([
  [
    { allow: ["Bash(git log:*)"] },
    "Bash",
    { "git log": "low", "git log -5": "low", "git logs": "deny", "git log && rm a": "deny" },
  ],
  [{ allow: ["Bash(npm run test*)"] }, "Bash", { "npm run test:unit -w a": "low", "npm run build": "deny" }],
  [{ allow: ["Bash(* --help *)"] }, "Bash", { "npm --help x": "low", "npm --help": "deny" }],
  [{ allow: ["Bash(source .env && make *)", "Bash(for:*)"] }, "Bash", { make: "deny" }],
  [
    { allow: ["Bash"], ask: ["Bash(npm *)"], deny: ["Bash(git reset --hard*)"] },
    "Bash",
    { ls: "low", "npm i": "medium", "git reset --hard a": "deny" },
  ],
  [
    { allow: ["Bash"], deny: ["Bash(git * main)", "Bash(curl * | sh)"] },
    "Bash",
    { "git push -u origin main": "deny", "git log": "low" },
  ],
  [{ allow: ["Bash"], deny: ["Bash(run_in_background:true)"] }, "Bash", { ls: "deny" }],
  [{ allow: ["Bash"], ask: ["Bash(rm *)"], defaultMode: "dontAsk" }, "Bash", { "rm a": "deny" }],
  [{ allow: ["Bash(ls *)"], deny: ["*"] }, "Bash", { ls: "deny" }],
  [
    { allow: ["Read"], deny: ["Read(*.env)", "Read(secrets/**)", "Read(key?.txt)", "Read(!a.env)"] },
    "Read",
    { "x/a.env": "deny", "x/secrets/y": "deny", "key1.txt": "deny", "a.ts": "low" },
  ],
  [
    { allow: ["Read(//etc/hosts)", "Read(/docs/**)", "Read(~/notes/*)"] },
    "Read",
    { "/etc/hosts": "low", "docs/a": "low", "/docs/a": "deny", "~/notes/a": "low" },
  ],
  [
    { allow: ["Edit(src/**)", "Write(docs/**)"], deny: ["Write(src/gen/**)"] },
    "Write",
    { "src/a": "low", "docs/a": "deny", "src/gen/a": "deny" },
  ],
  [{ allow: ["Write", "Edit(src/**)"] }, "Edit", { "src/a": "low", "docs/a": "deny" }],
  [{ allow: ["Write"], deny: ["Edit"] }, "Write", { a: "deny" }],
  [
    { allow: ["WebFetch"], deny: ["WebFetch(domain:api.*.example)"] },
    "WebFetch",
    { "https://api.a.example": "deny", "https://example.org": "low" },
  ],
])("%j holds %s to %j", (permissions, tool, expected) => {
  const { tier } = imported(settings(permissions));
  expect(Object.fromEntries(Object.keys(expected).map((text) => [text, tier(tool, text)]))).toEqual(expected);
});

test("a restriction that can't be carried over takes its tool with it, and says so", () => {
  const { tier, notes } = imported(settings({ allow: ["Agent", "Skill(commit)"], deny: ["Task(Explore)"] }));
  expect([tier("Agent", {}), tier("Skill", {})]).toEqual(["deny", "deny"]);
  expect(notes.slice(0, 2)).toMatchObject([
    { line: 5, message: expect.stringContaining('"Skill(commit)" is left out') },
    { line: 8, message: expect.stringContaining("every use of Task is denied") },
  ]);
});

test("a server's wildcard is spelt out by its tool list", () => {
  const tools = ["get_a", "delete_a", "push"].map((name) => ({ name, inputSchema: { type: "object" } }));
  const rules = settings({ allow: ["mcp__hub", "mcp__other__*"], ask: ["mcp__hub__push"], deny: ["mcp__*__delete*"] });
  const { tier, notes } = imported(rules, { name: "hub.json", text: JSON.stringify({ result: { tools } }) });
  expect(tools.map(({ name }) => tier(`hub/${name}`, {}))).toEqual(["low", "deny", "medium"]);
  expect(notes[0].message).toContain('"other/*" is left out');
});

test.each([
  ['{\n"permissions": {\n"deny": ["Bash(rm *"]}}', 3, /nobody can tell/],
  ['{\n"permissions": {\n"deny": [],\n"deny": ["Bash"]}}', 4, /repeated/],
  ['{\n"permissions": {\n"Deny": ["Bash"]}}', 3, /not allow, ask or deny/],
  ['{\n"permissions": {\n"deny": "Bash"}}', 3, /must be a list/],
  ['{\n"permissions": {\n"deny": ["Bash" "Read"]}}', 3, /JSON/],
  [JSON.stringify({ permissions: { allow: Array(2001).fill("Read") } }), 1, /more than 2,000/],
  [" ".repeat(2_000_001), undefined, /longer than 2,000,000/],
])("refuses an ambiguous or oversized file (%#), naming the line", (text, line, message) => {
  expect(() => imported({ name: "settings.json", text })).toThrow(
    expect.objectContaining({ file: "settings.json", line, message: expect.stringMatching(message) }),
  );
});

/** Claude Code's documented matching of one command, written the obvious way. */
function matches(specifier, command) {
  const rule = specifier.replace(/:\*$/, " *");
  const isBare = /^[^*]* \*$/.test(rule) && command === rule.slice(0, -2);
  return isBare || new RegExp(`^${rule.replaceAll("*", ".*")}$`).test(command);
}

test("no command gets a looser tier than Claude Code gave it", () => {
  const words = (choices) =>
    fc.array(fc.constantFrom(...choices), { minLength: 1, maxLength: 3 }).map((list) => list.join(" "));
  const specifier = fc
    .tuple(words(["git", "git", "push", "-f", "*", "pu*", "*sh"]), fc.constantFrom("", " *", ":*", "*"))
    .map((parts) => parts.join(""));
  const list = fc.array(specifier, { maxLength: 3 });
  const commands = fc.sample(words(["git", "git", "push", "pull", "-f", "gitk", "-fx"]), { seed: 1, numRuns: 150 });
  let allowed = 0;
  fc.assert(
    fc.property(fc.record({ allow: list, ask: list, deny: list }), (lists) => {
      const { tier } = imported(
        settings(
          Object.fromEntries(Object.entries(lists).map(([key, rules]) => [key, rules.map((rule) => `Bash(${rule})`)])),
        ),
      );
      for (const command of commands) {
        const isIn = (key) => lists[key].some((rule) => matches(rule, command));
        const original = isIn("deny") ? "deny" : isIn("allow") && !isIn("ask") ? "low" : "medium";
        const ours = tier("Bash", command);
        if (ours === "low") allowed++;
        if (RANK[ours] < RANK[original]) throw new Error(`${command} was ${original}, and is ${ours}`);
      }
    }),
    { seed: 7, numRuns: 200 },
  );
  expect(allowed).toBeGreaterThan(200);
});

test("any text inside a rule gives a valid policy", () => {
  const inside = fc.string({
    unit: fc.constantFrom(..."ab*/.~?[]{},!$:\\'\"| \n#()", "..", "**", "domain:", "\u0000"),
    maxLength: 8,
  });
  const rule = fc
    .tuple(fc.constantFrom("Bash", "Read", "Edit", "WebFetch", "mcp__a", "constructor"), inside)
    .map(([tool, text]) => `${tool}(${text})`);
  fc.assert(
    fc.property(fc.constantFrom("allow", "ask", "deny"), rule, (list, text) => {
      expect(imported(settings({ allow: ["Bash"], [list]: [text] })).document.agent).toBe("imported");
    }),
    { seed: 7, numRuns: 600 },
  );
});
