import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { installTestPrograms } from "./programs";

const reports = mkdtempSync(join(tmpdir(), "gatehouse-reports-"));
const total = { passed: 0, failed: 0, skipped: 0 };
const failedSteps: string[] = [];

function run(step: string, program: string, args: string[], env: Record<string, string> = {}): boolean {
  console.log(`\n== ${step}`);
  const { status } = spawnSync(`node_modules/.bin/${program}`, args, {
    stdio: "inherit",
    env: { ...process.env, ...env },
  });
  if (status !== 0) failedSteps.push(step);
  return status === 0;
}

/** A step that fails with no failed test to show for it, such as the linter or a crashed runner, counts as one. */
function count(succeeded: boolean, { passed = 0, failed = 0, skipped = 0 } = {}): void {
  total.passed += passed;
  total.failed += succeeded ? failed : Math.max(failed, 1);
  total.skipped += skipped;
}

const readReport = (file: string) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined);

function runVitest(): void {
  const file = join(reports, "vitest.json");
  const flags = ["--reporter=default", "--reporter=json", `--outputFile.json=${file}`];
  const succeeded = run("Unit and API tests", "vitest", ["run", ...flags]);
  const report = readReport(file);
  count(
    succeeded,
    report && {
      passed: report.numPassedTests,
      failed: report.numFailedTests,
      skipped: report.numPendingTests + report.numTodoTests,
    },
  );
}

function runPlaywright(): void {
  const file = join(reports, "playwright.json");
  const env = { PLAYWRIGHT_JSON_OUTPUT_FILE: file };
  const succeeded = run("Browser tests", "playwright", ["test", "--reporter=list,json"], env);
  const stats = readReport(file)?.stats;
  count(succeeded, stats && { passed: stats.expected, failed: stats.unexpected + stats.flaky, skipped: stats.skipped });
}

await installTestPrograms().catch((error: Error) => {
  console.error(error.message);
  failedSteps.push("Install");
  count(false);
});
const built = run("Build", "tsx", ["scripts/build/main.ts"]);
count(built);
count(run("Lint", "biome", ["check", "--error-on-warnings", "."]));
count(run("Types", "tsc", ["--project", "."]));
if (built) {
  runVitest();
  runPlaywright();
}
rmSync(reports, { recursive: true });

if (failedSteps.length > 0) console.log(`\nFailed: ${failedSteps.join(", ")}`);
console.log(`\n${total.passed} passed, ${total.failed} failed, ${total.skipped} skipped`);
process.exitCode = total.failed > 0 ? 1 : 0;
