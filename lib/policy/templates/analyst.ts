export const ANALYST = `instructions: |
  Answer from the files in the workspace, and name the files that you used.

tools:
  # Gatehouse's own
  read_file: { tier: low }
  list_files: { tier: low }
  run_command: { tier: low }
  # Claude Code
  Read: { tier: low }
  Glob: { tier: low }
  Grep: { tier: low }
  Bash: { tier: low }
  TodoWrite: { tier: low }

read:
  low: ["**"]
  deny: ["**/.env", "**/*.{key,pem}", "**/credentials.json"]

# There is no write or hosts table, so nothing is written or contacted, by a tool or by a command.
commands:
  low:
    - cd *
    - pwd
    - ls *
    - cat *
    - head *
    - tail *
    - wc *
    - grep *
    - rg *
    - find *
    - sort *
    - uniq *
    - cut *
    - tr *
    - jq *
    - diff *
    - echo *
    - git status *
    - git log *
    - git show *
    - git diff *
    - git blame *

limits: { calls_per_task: 1000 }

tests:
  - name: counts the rows of a file
    tool: Bash
    args: { command: "cut -d, -f2 data/sales.csv | sort | uniq -c" }
    context: { workspace: /project }
    expect: low
  - name: writes nothing, even by redirection
    tool: Bash
    args: { command: "sort data/sales.csv > data/sorted.csv" }
    context: { workspace: /project }
    expect: deny
  - name: stays in the workspace
    tool: read_file
    args: { path: /etc/passwd }
    context: { workspace: /project }
    expect: deny
`;
