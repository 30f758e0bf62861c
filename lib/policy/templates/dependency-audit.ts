export const DEPENDENCY_AUDIT = `instructions: |
  Read the manifests, run the project's scanner, and write what you find to reports/security-audit.md.
  Leave the packages as they are.

tools:
  read_file: { tier: low }
  run_command: { tier: low }
  write_file: { tier: low }

# Manifests and lock files, in any folder, and no source code.
read:
  low:
    - "**/{package.json,package-lock.json,pnpm-lock.yaml,yarn.lock}"
    - "**/{requirements*.txt,pyproject.toml,uv.lock,poetry.lock}"
    - "**/{Cargo.toml,Cargo.lock,go.mod,go.sum}"
  deny: ["**/.env", "**/*.key", "**/credentials/**"]

write:
  low: [reports/security-audit.md]

# No pattern ends in *, so no scanner can be told to fix anything.
commands:
  low:
    - npm audit --json
    - pnpm audit --json
    - yarn npm audit --json
    - pip-audit --format json
    - cargo audit --json
    - govulncheck -json ./...

limits: { calls_per_task: 100 }

tests:
  - name: runs the scanner
    tool: run_command
    args: { command: npm audit --json }
    context: { workspace: /project }
    expect: low
  - name: writes its report
    tool: write_file
    args: { path: reports/security-audit.md, content: No findings. }
    context: { workspace: /project }
    expect: low
  - name: never changes a package
    tool: run_command
    args: { command: npm audit fix }
    context: { workspace: /project }
    expect: deny
  - name: never reads source code
    tool: read_file
    args: { path: src/index.js }
    context: { workspace: /project }
    expect: deny
`;
