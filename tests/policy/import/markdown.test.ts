import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { writePolicy } from "@/lib/policy/editing/write";
import { exportPolicy } from "@/lib/policy/export";
import { importFiles } from "@/lib/policy/import";
import { suggestKinds } from "@/lib/policy/import/kinds";
import { auditFile, imported, permissionsOf, RESAVED, RESPACED, settings } from "./support";

const skill = (front) => ({
  name: "SKILL.md",
  text: `<!-- note -->\n---\nname: My Skill\ndescription: Does: things\n${front}\n---\nText\n---\n`,
});
const definition = (front) => ({ name: "reviewer.md", text: `---\nname: reviewer\n${front}\n---\nReview.\n` });

test.each([
  "allowed-tools: Read Bash(gh issue:*) Bash(echo a, b)",
  "allowed_tools: Read,Bash (gh issue:*),  Bash(echo a, b)",
  "allowedTools: [Read, Bash(gh issue:*), Bash(echo a, b)]",
  'allowed-tools: "Read, Bash(gh issue:*), Bash(echo a, b)"',
  "allowed-tools:\n- Read # to look\n- Bash(gh issue *)\n- Bash(echo a, b)",
  "allowed-tools:\n\t- Read\n\t- 'Bash(gh issue:*)'\n\t- Bash(echo a, b)",
  "allowed-tools: [Read, Bash(gh issue:*), Bash(echo a, b)] # and not Write",
  "allowed-tools:\n  # - Write\n  [Read, Bash(gh issue:*), Bash(echo a, b)]",
])("reads the tool list %j", (front) => {
  const { document } = imported(skill(front));
  expect(Object.keys(document.skills)).toEqual(["my-skill"]);
  expect(Object.keys(document.tools)).toEqual(["Read", "Bash"]);
  expect(document.commands).toEqual({ low: ["gh issue *", "echo a, b"] });
});

test("a definition's tools are offered, not approved", () => {
  const { tier, document } = imported(definition("tools: Read, Bash, Edit\ndisallowedTools: Bash(rm *)"));
  expect(document).toMatchObject({ agent: "reviewer", instructions: "Review.\n" });
  expect([
    tier("Read", "a"),
    tier("Bash", "make"),
    tier("Edit", "a"),
    tier("Bash", "rm a"),
    tier("Write", "a"),
  ]).toEqual(["low", "medium", "medium", "deny", "deny"]);
});

test.each(["tools: Read", "tools:\n  write: false", "permission:\n  edit: deny", "permissionMode: plan"])(
  "%j holds against the settings' grant",
  (front) => {
    expect(imported(settings({ allow: ["Write"] }), definition(front)).tier("Write", "a")).toBe("deny");
  },
);

test.each([
  [skill("allowed-tools: Bash(git log"), 5],
  [skill("allowed-tools: Read\nallowed_tools: Bash"), 6],
  [definition("tools:\n  bash: maybe"), 3],
  [{ name: "a.md", text: "\n---\ntools: Read\nText" }, 2],
  [{ name: "SKILL.md", text: "## read_files\nSensitive:\n- a.txt" }, 3],
  [{ name: "SKILL.md", text: "## read_files\nBlocked paths:\n- .env (secrets)" }, 3],
  [{ name: "SKILL.md", text: "## read_files\nBlocked paths:\n- .env, *.pem" }, 3],
  [{ name: "SKILL.md", text: "## run_it\nBlocked commands:\n- sudo — never" }, 3],
  [{ name: "SKILL.md", text: "## read_files\nBlocked paths: .env" }, 2],
  [{ name: "SKILL.md", text: "## read_files\n**Blocked paths:**\n```\n.env\n```" }, 2],
  [{ name: "SKILL.md", text: "## read_files\nOnly read these output files:\n- a.txt" }, 3],
  [{ name: "task.json", text: '{"allowed_commands": [],\n"denied_paths": ["a"]}' }, 2],
])("refuses an ambiguous file (%#), naming the line", (file, line) => {
  expect(() => imported(file)).toThrow(expect.objectContaining({ name: "ImportError", line }));
});

test.each([
  "Blocked paths:\n- `.env` (secrets)",
  "Blocked paths:\n- `*.pem`, `.env`",
  'Blocked paths:\n- ".env"',
  "Never read or write:\n- .env",
])("%j blocks reading .env", (list) => {
  const { tier } = imported({ name: "SKILL.md", text: `## use_files\nAllowed to read:\n- **\n\n${list}` });
  expect([tier("read_file", "a"), tier("read_file", ".env")]).toEqual(["low", "deny"]);
});

test("a skill that the agent may not use grants nothing, and still restricts", () => {
  const agent = (name) => ({ name: "AGENTS.md", text: `## Allowed skills\n- ${name}` });
  const files = [skill("allowed-tools: Write\ndisallowed-tools: Bash(rm *)"), settings({ allow: ["Bash"] })];
  const { tier } = imported(agent("another"), ...files);
  expect([tier("Write", "a"), tier("Bash", "ls"), tier("Bash", "rm")]).toEqual(["deny", "low", "deny"]);
  for (const name of ["my-skill", "My Skill"]) expect(imported(agent(name), ...files).tier("Write", "a")).toBe("low");
});

test("where the source never asks, whichever file says so, nothing can be approved", () => {
  const asks = settings({ allow: ["Bash(ls *)"], ask: ["Bash(git push *)", "Bash(ls * secret)"] });
  for (const files of [
    [definition("tools: Bash, Edit\npermissionMode: dontAsk"), asks],
    [definition("tools: Bash, Edit"), asks, { ...settings({ defaultMode: "dontAsk" }), name: "local.json" }],
  ]) {
    const { tier } = imported(...files);
    const tiers = ["ls", "make", "git push", "ls -l secret"].map((command) => tier("Bash", command));
    expect([...tiers, tier("Edit", "a")]).toEqual(["low", "deny", "deny", "deny", "deny"]);
  }
});

describe("a hand-written dependency audit", () => {
  const [agents, skills, task] = ["AGENTS.md", "SKILL.md", "task.json"].map(auditFile);

  test.each([[[task, skills, agents]], [[skills]], [[task]]])("grants its lists and no more (%#)", (files) => {
    const { tier, document } = imported(...files);
    expect(Object.keys(document.tools).sort()).toEqual(["read_file", "run_command", "write_file"]);
    expect([
      tier("read_file", "yarn.lock"),
      tier("run_command", "npm audit --json"),
      tier("write_file", "reports/security-audit.md"),
    ]).toEqual(["low", "low", "low"]);
    expect([
      tier("read_file", "src/a.js"),
      tier("run_command", "npm audit --json --fix"),
      tier("write_file", "package.json"),
    ]).toEqual(["deny", "deny", "deny"]);
  });

  test("AGENTS.md alone grants nothing", () => {
    expect(imported(agents).document).toEqual({ agent: "dependency-risk-agent", instructions: agents.text });
  });

  test("blocked patterns hold in every folder", () => {
    const { tier } = imported({ ...task, text: task.text.replace('"package.json"', '"**"') });
    const blocked = [
      "a/.env",
      "a/b.key",
      "a/my-secrets/b",
      "credentials/a/b",
      "logs/user_export_1.csv",
      "logs/user_export_1/b.csv",
    ];
    expect(blocked.filter((path) => tier("read_file", path) !== "deny")).toEqual([]);
    expect(tier("read_file", "logs/app.csv")).toBe("low");
  });

  test("together, only what every file allows is granted", () => {
    const { tier, notes } = imported(
      skills,
      { ...task, text: task.text.replace('"yarn.lock"', '"README.md"') },
      { ...agents, text: agents.text.replace("- run_dependency_audit\n", "") },
    );
    expect(["package.json", "yarn.lock", "README.md"].map((path) => tier("read_file", path))).toEqual([
      "low",
      "deny",
      "deny",
    ]);
    expect(notes.filter(({ message }) => message.includes("leaves it out"))).toHaveLength(2);
  });

  test.each(Object.entries({ ...RESAVED, ...RESPACED }))("means the same with %s", (_, change) => {
    const files = [agents, skills, task];
    const changed = imported(...files.map(({ name, text }) => ({ name, text: change(text) })));
    expect(permissionsOf(changed.document)).toEqual(permissionsOf(imported(...files).document));
  });
});

test("the import of an export is the same policy, whatever its texts and names", () => {
  const text = fc.string({
    unit: fc.constantFrom(..."a /\\.%2F#:\n\r中", "---\n", "allowed-tools: Bash\n", "agent: b\n"),
    maxLength: 12,
  });
  const skills = fc.dictionary(
    text.filter((name) => name !== ""),
    text,
    { maxKeys: 3, noNullPrototype: true },
  );
  fc.assert(
    fc.property(text, skills, (instructions, skills) => {
      const source = `# Kept\n${writePolicy({ agent: "a", instructions, skills })}`;
      const files = exportPolicy(source).map(({ path, text }) => ({ name: path, text }));
      for (const { name } of files)
        expect(name).toMatch(/^(?:policy\.yaml|AGENTS\.md|skills\/[^./\\][^/\\]*\/SKILL\.md)$/);
      expect(importFiles(files.reverse()).source).toBe(source);
    }),
    { seed: 5, numRuns: 200 },
  );
});

test("beside a policy, an edited skill changes its text and grants nothing", () => {
  const { text } = skill("allowed-tools: Bash");
  const { document } = imported({ name: "policy.yaml", text: "agent: a\n" }, { name: "skills/x/SKILL.md", text });
  expect(document).toEqual({ agent: "a", skills: { x: text } });
});

test.each([
  ["read_notes", { paths: { type: "array", items: { type: "string" } } }, { paths: "read" }],
  [
    "move_file",
    { source: { type: "string" }, destination: { type: "string" } },
    { source: "write", destination: "write" },
  ],
  [
    "run",
    { cmd: { type: "string" }, pageUrl: { type: "string" }, direction: { type: "string" } },
    { cmd: "command", pageUrl: "url" },
  ],
  [
    "edit",
    { edits: { type: "array", items: { properties: { file_path: { type: "string" } } } } },
    { "edits.file_path": "write" },
  ],
  ["get_file", { repo: { type: "string" }, path: { type: "string" } }, {}],
])("suggests kinds for %s", (name, properties, kinds) => {
  expect(suggestKinds({ name, input: { type: "object", properties } })).toEqual(kinds);
});

test("pasted JSON may keep its code fence, and an odd first key loses no tool list", () => {
  const { text } = settings({ allow: ["Read"] });
  expect(imported({ name: "pasted", text: `\`\`\`json\n${text}\n\`\`\`\n` }).tier("Read", "a")).toBe("low");
  expect(imported({ name: "a.md", text: "---\nmy name: x\n名称: y\ntools: Read\n---\nText" }).tier("Read", "a")).toBe(
    "low",
  );
});
