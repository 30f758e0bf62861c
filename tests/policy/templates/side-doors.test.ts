import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { compilePolicy, DEFAULT_GUARDRAILS, judge } from "@/lib/policy";
import { CODING_TEMPLATE } from "@/lib/policy/templates";
import { localDisk } from "@/lib/runtime/disk";
import { rows } from "@/tests/policy/support";
import { temporaryFolder } from "@/tests/support/temporary-folder";

const policy = compilePolicy(
  CODING_TEMPLATE.source("coder").replace("- mkdir *", "- mkdir *\n    - gunzip *\n    - zcat *"),
);
let workspace = "";

beforeEach(() => {
  workspace = realpathSync(temporaryFolder());
  for (const folder of ["src", "empty", ".github"]) mkdirSync(join(workspace, folder));
  for (const file of [".env", "src/a.ts", "src/b.ts"]) writeFileSync(join(workspace, file), "");
});

test.each(
  rows(`
    deny   git mv mine.json .claude/settings.json
    deny   git rm .mcp.json
    deny   git rm -r .claude
    deny   git -C .claude mv mine.json settings.json
    deny   git checkout HEAD~9 -- .claude/settings.json
    deny   git restore --source HEAD~9 .claude/settings.json
    deny   mv mine .claude
    deny   mv mine .claude/
    deny   cp -r mine .cursor
    medium cp -rT mine .github
    deny   gunzip .claude/settings.json.gz
    deny   git blame --contents /etc/hostname src/a.ts
    deny   git commit -F /etc/hostname
    deny   date -f /etc/hostname
    medium diff -N . empty
    medium zcat -rf .
    medium git grep --untracked --no-exclude-standard KEY
    medium git add -f .
    medium git stash push --all
    medium touch ./--pre=sh && rg needle *
    medium cp -r empty/. src && cd src && rg needle *
    medium touch ./-delete; find . -delet[e]
    medium sleep 1 && git branch [-]D old | touch ./-D
    low    mkdir out && cp src/*.ts out && echo a > a.txt && cat *.txt
    low    npm test -- --token [REDACTED:secret] -p[REDACTED:secret] --password=[REDACTED:secret]
    low    git mv src/a.ts src/c.ts && git rm -r empty
    low    git checkout -b feature main && git restore --staged .
    low    git commit -m '-F is a flag' && git commit -F - < src/a.ts
    low    git grep -F needle && git add -A && git stash apply
    low    mv src/a.ts . && cp -r src copy
    low    mv README.md .github
    low    diff src/a.ts src/b.ts && date -Iseconds`),
)("under the coding template and the guardrails, %j is %s", (command, tier) => {
  const call = { tool: "Bash", args: { command }, context: { workspace } };
  expect(judge(policy, call, { guardrails: DEFAULT_GUARDRAILS, disk: localDisk }).tier).toBe(tier);
});
