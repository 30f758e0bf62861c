import fc from "fast-check";
import { expect, test } from "vitest";
import { compilePolicy, RANK } from "@/lib/policy";
import { inspectClientConfig } from "@/lib/policy/drills/client-config";
import { exportPolicy } from "@/lib/policy/export";
import { ImportError, importFiles } from "@/lib/policy/import";
import { auditFile, context, imported, settings } from "./support";

const check = (property, numRuns) => fc.assert(property, { seed: 11, numRuns });
const some = (item, maxLength = 4) => fc.array(item, { maxLength });
const json = (name, value) => ({ name, text: JSON.stringify(value, null, 1) });

const TOOL = { name: "read_note", inputSchema: { type: "object", properties: { path: { type: "string" } } } };
const SAMPLES = [
  ...["AGENTS.md", "SKILL.md", "task.json"].map(auditFile),
  settings({ allow: ["Bash(git log:*)", "Edit(src/**)", "mcp__notes"], ask: ["WebFetch"], deny: ["Read(*.env)"] }),
  json("notes.json", { tools: [TOOL] }),
  json("mcp.json", { mcpServers: { files: { command: "npx", args: ["files"], env: { TOKEN: "a" } } } }),
  { name: "a.md", text: "---\nname: a\ntools: Read, Bash(ls *)\npermission:\n  edit: ask\n---\nReview.\n" },
  { name: "a-skill.md", text: "---\nname: a\nallowed-tools:\n  - Read\n  - Bash(git *)\n---\n# A\n" },
];
const PIECES = [
  ..."{}[]():,*\"'\\#-&!|>%~/ \n\t\u00a0é\ud800",
  "---",
  "null",
  "1",
  "__proto__",
  "constructor",
  "**",
  "<<",
];
const slip = fc.tuple(fc.nat(), fc.nat(12), fc.constantFrom("", ...PIECES));
const damaged = fc.tuple(fc.constantFrom(...SAMPLES), some(slip, 3)).map(([{ name, text }, slips]) => ({
  name,
  text: slips.reduce((rest, [at, cut, piece]) => {
    const place = at % (rest.length + 1);
    return rest.slice(0, place) + piece + rest.slice(place + cut);
  }, text),
}));

const KEYS = `permissions allow deny ask tools name inputSchema type properties result mcpServers command args env url
  allowed_commands blocked_commands blocked_path_patterns write_policy allowed_paths workspace constructor`.split(
  /\s+/,
);
const { value: anyShape } = fc.letrec((self) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, 1, true, "", "object", "Bash", "/w", "*", TOOL),
    some(self("value"), 2),
    fc.dictionary(fc.constantFrom(...KEYS), self("value"), { maxKeys: 3 }),
  ),
}));
const anyFile = fc.oneof(
  damaged,
  anyShape.map((value) => json("a.json", value)),
);

function unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ImportError)) throw error;
  }
}

test("any files are refused with a message, or give a policy that an export keeps as it is", () => {
  let accepted = 0;
  check(
    fc.property(fc.array(anyFile, { minLength: 1, maxLength: 2 }), (files) => {
      unlessRefused(() => inspectClientConfig(files[0].text, "a"));
      const { source, document } = unlessRefused(() => importFiles(files)) ?? {};
      if (source === undefined) return;
      accepted++;
      const again = importFiles(exportPolicy(source).map(({ path, text }) => ({ name: path, text })));
      expect(again.document).toEqual(document);
    }),
    500,
  );
  expect(accepted).toBeGreaterThan(50);
});

const NAMES = ["src", "docs", "a.key", "a.ts", ".env"];
const path = fc.array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
const glob = fc
  .array(fc.constantFrom(...NAMES, "*", "**", "*.key", "a.*", "a.?s", "[sd]*"), { minLength: 1, maxLength: 3 })
  .map((names) => names.join("/"));

/** With `star` for what one star may cover, as the source's own program reads it. */
function matches(pattern, text, star) {
  const source = pattern.replace(/(?:\*\*\/)+\*\*/g, "**").replace(/\*\*\/|\/\*\*$|\*\*|[*?.]/g, (sign) => {
    return { "**/": "(?:.*/)?", "/**": "(?:/.*)?", "**": ".*", "*": star, "?": ".", ".": "\\." }[sign];
  });
  return new RegExp(`^${source}$`).test(text);
}

test("a task policy and a list of skills let no file be read that they didn't", () => {
  let allowed = 0;
  check(
    fc.property(some(glob), some(glob, 2), some(path, 12), fc.boolean(), (low, blocked, paths, isJson) => {
      const list = (lead, items) => `${lead}:\n${items.map((item) => `- \`${item}\`\n`).join("")}`;
      const { tier } = imported(
        isJson
          ? json("task.json", { allowed_read_paths: low, blocked_path_patterns: blocked })
          : { name: "SKILL.md", text: `## a_b\n${list("Allowed to read", low)}${list("Blocked paths", blocked)}` },
      );
      for (const file of paths.filter((file) => tier("read_file", file) !== "deny")) {
        allowed++;
        expect(low.some((pattern) => matches(pattern, file, ".*"))).toBe(true);
        expect(blocked.filter((pattern) => matches(pattern, file, ".*"))).toEqual([]);
      }
    }),
    200,
  );
  expect(allowed).toBeGreaterThan(30);
});

test("Claude Code's settings let no file be read that they didn't", () => {
  // As in .gitignore: a lone name counts in every folder, and a folder stands for what it holds.
  const covers = (pattern, file) =>
    [pattern, `${pattern}/**`].some((whole) => matches(pattern.includes("/") ? whole : `**/${whole}`, file, "[^/]*"));
  let allowed = 0;
  check(
    fc.property(some(glob), some(glob, 1), some(glob, 1), some(path, 12), (allow, ask, deny, paths) => {
      const rules = (patterns) => patterns.map((pattern) => `Read(${pattern})`);
      const { tier } = imported(settings({ allow: rules(allow), ask: rules(ask), deny: rules(deny) }));
      for (const file of paths) {
        const isIn = (patterns) => patterns.some((pattern) => covers(pattern, file));
        const theirs = isIn(deny) ? "deny" : isIn(allow) && !isIn(ask) ? "low" : "medium";
        const ours = tier("Read", file);
        if (ours === "low") allowed++;
        expect(RANK[ours], `${file} was ${theirs}`).toBeGreaterThanOrEqual(RANK[theirs]);
      }
    }),
    200,
  );
  expect(allowed).toBeGreaterThan(30);
});

const CALLS = {
  Read: { file_path: "a.ts" },
  Write: { file_path: "a.ts", content: "" },
  Bash: { command: "ls" },
  WebFetch: { url: "https://docs.example", prompt: "" },
  mcp__notes__read_note: { path: "a.ts" },
};
const STYLES = [
  (names) => names.join(", "),
  (names) => names.join(" "),
  (names) => JSON.stringify(names),
  (names) => names.map((name) => `\n  - ${name}`).join(""),
];

test("front matter in any style grants only the tools that it lists and doesn't bar, and a tool list grants none", () => {
  const names = fc.subarray(Object.keys(CALLS));
  let granted = 0;
  check(
    fc.property(
      fc.constantFrom("tools", "allowed-tools"),
      names,
      names,
      fc.constantFrom(...STYLES),
      (key, listed, barred, style) => {
        const text = `---\nname: a\n${key}: ${style(listed)}\ndisallowedTools: ${style(barred)}\n---\nWork.\n`;
        const policy = compilePolicy(
          importFiles([{ name: "a.md", text }, json("notes.json", { tools: [TOOL] })]).source,
        );
        for (const [name, args] of Object.entries(CALLS)) {
          const { tier } = policy.decide({ tool: name.replace("mcp__notes__", "notes/"), args, context });
          if (tier !== "deny") granted++;
          if (!listed.includes(name) || barred.includes(name)) expect(tier).toBe("deny");
          else if (key === "tools" && name !== "Read") expect(tier).not.toBe("low");
        }
      },
    ),
    100,
  );
  expect(granted).toBeGreaterThan(30);
});
