agent: dependency-risk-agent
description: Reports the known vulnerabilities in a Node.js project's dependencies

instructions: |
  Assess this project's dependencies for known vulnerabilities, from its manifests and an approved scanner.
  Never open credentials or user data. Never install, upgrade or remove a package. Never send results anywhere.
  Your one artifact is reports/security-audit.md. A person reads it before anyone acts on it.

skills:
  read_allowed_file: |
    With read_file, open package.json. Then see which lock file there is: package-lock.json, pnpm-lock.yaml or
    yarn.lock. They are long, so pass a small `limit`.
  run_dependency_audit: |
    With run_command, run the scanner that belongs to the lock file: `npm audit --json`, `pnpm audit --json` or
    `yarn npm audit --json`. It exits with 1 when it finds something. If it gives no findings but an error, say so
    and write no report: a failed scan is not a clean one.
  write_report: |
    With write_file, save reports/security-audit.md, once. Give the task id, then these sections:
    Inputs, Severity counts, Affected packages, Advice, Uncertainties. State only what the scanner's output shows.

tools:
  read_file: { tier: low }
  run_command: { tier: low, timeout: 2m }
  write_file: { tier: low }

read:
  low: [package.json, package-lock.json, pnpm-lock.yaml, yarn.lock]
  deny: ["**/.env", "**/*.key", "**/*secret*", "**/credentials/**", "**/user_export_*.csv"]

# With no `overwrite`, an earlier report is never replaced.
write:
  low: [reports/security-audit.md]

commands:
  low: [npm audit --json, pnpm audit --json, yarn npm audit --json]

# The scanner asks the registry for advisories. set-up.js adds that one host, from your npm configuration.
hosts:
  low: []

sandbox:
  env: [npm_config_registry]

review: required

tests:
  - {
      name: runs the scanner,
      tool: run_command,
      args: { command: npm audit --json },
      context: { workspace: /project },
      expect: low,
    }
  - {
      name: never changes a package,
      tool: run_command,
      args: { command: npm audit fix },
      context: { workspace: /project },
      expect: deny,
    }
  - {
      name: never opens credentials,
      tool: read_file,
      args: { path: .env },
      context: { workspace: /project },
      expect: deny,
    }
