import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { compilePolicy } from "@/lib/policy";
import { CODING } from "@/lib/policy/templates/coding";
import { judge } from "@/lib/policy/tighten";
import { localDisk } from "@/lib/runtime/disk";
import { WORKING_DAY } from "@/tests/policy/templates/working-day";
import { useApi } from "@/tests/support/api";
import { arrangeCoding, makeProject, reasonOf, SILENT } from "./support";

const api = useApi();
const policy = compilePolicy({ agent: "coder", ...parse(CODING) });
const hasRipgrep = spawnSync("rg", ["--version"]).status === 0;
const tierOf = (workspace, tool, args) =>
  judge(policy, { tool, args, context: { workspace } }, { disk: localDisk }).tier;
const printed = (command, cwd) =>
  spawnSync("bash", ["-c", command], { cwd, encoding: "utf8", stdio: ["ignore"] }).stdout;
const HUSH = "needle hush\n";

test
  .runIf(hasRipgrep)
  .each([
    ["rg needle"],
    ["rg --hidden needle"],
    ["rg -uu needle"],
    ["rg --no-ignore needle"],
    ["rg -g '*.ts' needle"],
    ["rg -g '*' needle"],
    ["rg -g '.e??' needle"],
    ["rg -g 'src/**' needle"],
    ["rg -g='.en*' needle"],
    ["rg --iglob '.EN*' needle"],
    ["rg -g '!.en*' -g '.en*' needle"],
    ["rg -uu -g '!{.env,*.key}' needle"],
    ["rg needle node_modules"],
    ["rg needle node_modules/tls-kit"],
    ["rg --files -uu"],
    ["rg needle", { ".gitignore": "node_modules\n" }],
    ["rg --hidden needle", { ".gitignore": "node_modules\n" }],
    ["rg needle", { ".gitignore": "node_modules\n!.env\n" }],
    ["rg needle", { ".ignore": "!.env\n" }],
    ["rg --hidden needle", { ".gitignore": Buffer.from("node_modules\n# Clés\n.env\n", "latin1") }],
    ["rg needle", { ".gitignore": "node_modules\n.env\n!.env\t\n" }],
    ["rg needle", { ".gitignore": "node_modules\n.env\n!{.env,a}\n" }],
    ["rg --hidden needle", { ".gitignore": "node_modules\n.[[:alpha:]]nv\n" }],
    ["rg --hidden needle", { ".gitignore": "# Keys\r\nnode_modules\r\n.[Ee]n[a-z]\r\n" }],
    ["rg needle", { "src/.gitignore": "!dist\n", "src/dist/a.pem": HUSH }],
    ["rg --hidden needle", { "src/.git/HEAD": "", "src/.env": HUSH }],
    ["rg --hidden needle src", { "src/.env": HUSH }],
    ["echo '!.en*' > .ignore && rg needle"],
    ["git add -A && git rm -qf .gitignore && rg --hidden needle"],
    ["rg -L needle src"],
    ["grep -r needle ."],
    ["grep -r needle src"],
    ["grep -R needle src"],
    ["grep -rn --include='*.ts' needle ."],
    ["grep -r --exclude=a --include='*.ts' needle ."],
    ["grep -r --exclude='.en[v]' --include='.e*' needle ."],
    ["grep -r --exclude='.en[v]' --exclude-dir=node_modules needle ."],
    ["grep -r --exclude-dir=node_modules --group-separator --exclude='.en[v]' needle ."],
    ["find . -name '*.ts'"],
  ])("%s asks exactly when the real program would print a secret %j", (command, files = {}) => {
  const project = makeProject(files);
  symlinkSync("../.env", join(project, "src/settings"));
  const tier = tierOf(project, "Bash", { command });
  const isExposed = printed(command, project).includes("hush");
  expect(tier).toBe(isExposed ? "medium" : "low");
});

test.each([{ ".ignore": "\uFEFF!.env\n" }, { ".gitignore": "\uFEFF.env\nnode_modules\n" }])(
  "a line after a byte-order mark is read for the worse, as versions of ripgrep differ: %j",
  (files) => expect(tierOf(makeProject(files), "Bash", { command: "rg --hidden needle" })).toBe("medium"),
);

test.each([
  ["Grep", {}, "low"],
  ["Grep", { glob: "*.{ts,tsx}" }, "low"],
  ["Grep", { glob: "*.ts,.env" }, "medium"],
  ["Grep", { glob: "**/*" }, "medium"],
  ["Grep", { glob: "* !{.env,server.key}" }, "low"],
  ["grep_search", { include_pattern: "src/**" }, "low"],
  ["grep_search", { no_ignore: true }, "medium"],
  ["read_many_files", { include: ["**/*.ts"] }, "low"],
  ["read_many_files", { include: ["**/.e*"] }, "medium"],
])("%s with %j is %s", (tool, args, tier) => {
  expect(tierOf(makeProject(), tool, args)).toBe(tier);
});

test("a search that would reach a secret runs without it, or is told how to", async () => {
  const { call, hook, base, project } = await arrangeCoding(api, { files: { "certs/dev.pem": HUSH } });
  const commands = ["grep -rn needle . | sort", "cd certs && grep -r --include='*' -- needle .. 2>&1"];
  for (const command of [...commands, ...(hasRipgrep ? ["rg -g '*' needle"] : [])]) {
    const { updatedInput, permissionDecision } = (await call("Bash", { command })).answer.hookSpecificOutput;
    const text = printed(updatedInput.command, project);
    expect([permissionDecision, text.includes("app.ts"), text.includes("hush")]).toEqual([undefined, true, false]);
  }
  const { updatedInput } = (await call("Grep", { pattern: "needle" })).answer.hookSpecificOutput;
  expect(updatedInput).toEqual({ pattern: "needle", glob: "!dev.pem" });

  const codex = (tool_input) =>
    hook("codex", { ...base, hook_event_name: "PreToolUse", tool_name: "Bash", tool_input });
  const advice = JSON.parse(/\{.*\}/.exec(reasonOf(await codex({ command: "rg needle" })))[0]);
  expect(advice).toEqual({ command: "rg --glob '![d]ev.pe[m]' needle" });
  expect((await codex(advice)).answer).toEqual({});
});

// The nine features differ only by name, so one stands for all unless the whole day is asked for.
const isWhole = Boolean(process.env.WHOLE_DAY);
const DAY = isWhole ? WORKING_DAY : [...WORKING_DAY.slice(0, 36), ...WORKING_DAY.slice(-4)];

test("an ordinary day in a real project gets no denial, and at most three approvals", {
  timeout: 600_000,
}, async () => {
  const modules = Array.from({ length: isWhole ? 60_000 : 200 }, (_, n) => [`node_modules/p${n % 3000}/${n}.js`, ""]);
  const files = { ...Object.fromEntries(modules), "web/.env.local": HUSH, "web/.gitignore": ".env*\n" };
  const { call, project, home, pendingNow, answer } = await arrangeCoding(api, { files });
  const approved = [];
  const approve = async () => {
    for (const request of await pendingNow()) await answer(request, "approve").then(() => approved.push(request.args));
  };
  for (const { tool, args } of DAY) {
    const here = JSON.parse(JSON.stringify(args).replaceAll("/home/dev/shop", project).replaceAll("/home/dev", home));
    const asked = call(tool, here, { env: { CLAUDE_PROJECT_DIR: project } });
    const pause = () => new Promise((resolve) => setTimeout(resolve, 300));
    while (!(await Promise.race([asked, pause()]))) await approve();
    if (reasonOf(await asked) !== "Approved in Gatehouse.") expect([args, await asked]).toEqual([args, SILENT]);
  }
  expect(approved.map(({ command }) => command.split(" ", 2).join(" "))).toEqual(["npm install", "git push", "gh pr"]);
});
