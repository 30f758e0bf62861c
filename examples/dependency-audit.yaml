agent: sample-dependency-audit
description: Checks a project's dependencies for known vulnerabilities
instructions: |
  Read the manifests, run the scanner and write one report. Change nothing else.
workspace: /srv/projects/shop

tools:
  read_file: { tier: low }
  run_command: { tier: low }
  write_file: { tier: low }

read: { low: [package.json, package-lock.json], deny: ["**/.env", "**/*.key"] }
write: { low: [reports/security-audit.md] }
commands: { low: [npm audit --json] }

tests:
  - { name: the scanner runs, tool: run_command, args: { command: npm audit --json }, expect: low }
  - { name: nothing is upgraded, tool: run_command, args: { command: npm audit fix }, expect: deny }
