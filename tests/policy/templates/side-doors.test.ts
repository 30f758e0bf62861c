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
    deny   git log -m --output=.git/config
    deny   git log -C --output=.git/config
    medium git grep -e -- --no-index -e KEY
    medium git fetch origin -o -- --upload-pack=sh
    medium git add --pathspec-from-file=/etc/hostname
    medium git diff /tmp/claude-empty .
    medium git diff empty .
    medium mkdir new && git diff new .
    low    git diff HEAD . && git diff src empty
    medium git diff -R . /tmp/claude-empty
    deny   git -C src -C ../.. status
    medium git commit --no-verif
    medium git commit -nm quick
    medium git stash push --al
    high   git push -d origin old
    deny   cp mine .git/config --sparse never
    medium cp mine .git/config --unheard-of value
    medium grep -r --binary-files text KEY
    medium rg -uu --engine auto KEY
    medium rg -uu KEY < src
    medium rg --context-separator -- --pre=sh KEY src
    medium rg --context-separator -e --pre=sh KEY src
    deny   grep --group-separator -m root /etc/passwd
    medium grep -r --unheard-of value KEY
    medium rg --unheard-of -- --pre=sh KEY src
    medium rg --unheard-of -e --pre=sh src
    deny   sort --random-source -k /etc/passwd
    low    git commit --amend -m '- Fix /api' && sort --reverse -k 2 src/a.ts
    deny   echo a < .git/config > /dev/stdin
    medium echo a 1< .git/config > /dev/stdout
    medium echo a < .git/config 2>&0 | cat
    medium echo a 3< .git/config 2>&3 > /dev/stderr
    low    echo a > /dev/stderr 2>&1 >&2; cat /dev/stdin
    low    rg --hidden --fixed-strings -- --pre src && cp --verbose src/a.ts src/c.ts
    low    git diff main..topic -- src && git commit --all -m 'Say -C and --output less'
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
