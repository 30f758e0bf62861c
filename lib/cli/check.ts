import { problemOfTest, runPolicyTests, Source } from "@/lib/policy";
import { lintPolicy } from "@/lib/policy/lint";
import { defineCommand, JSON_OPTION, UsageError } from "./command";
import { type PolicyFile, printProblems, readPolicyFile } from "./policy-file";

function reportOn(file: PolicyFile) {
  if (!file.ok) return { file: file.path, ok: false, problems: file.problems, tests: [], lint: [] };
  const tests = runPolicyTests(file.policy);
  const failed = tests.filter((test) => !test.passed);
  const findings = lintPolicy(file.policy.document);
  const source = failed.length + findings.length > 0 ? new Source(file.source) : undefined;
  const problems = failed.map((test) => ({ ...problemOfTest(test), ...source?.locate(test.path) }));
  const lint = findings.map((finding) => ({ ...finding, ...source?.locate(finding.path) }));
  return { file: file.path, ok: problems.length === 0, agent: file.policy.agent, problems, tests, lint };
}

export default defineCommand({
  usage: "POLICY... [options]",
  details: "Works offline. Exits with 1 if any file is invalid or has a failing test. Lint only warns.",
  options: { ...JSON_OPTION },

  async run({ values, operands }) {
    if (operands.length === 0) throw new UsageError("Name at least one policy file.");
    const files = [];
    for (const path of new Set(operands)) files.push(reportOn(await readPolicyFile(path)));
    const ok = files.every((report) => report.ok);
    if (values.json) console.log(JSON.stringify({ ok, files }));
    else {
      for (const { file, problems, tests, lint } of files) {
        printProblems(
          file,
          lint.map((finding) => ({ ...finding, message: `${finding.severity}: ${finding.message}` })),
        );
        const passing = tests.length === 1 ? "its test passes" : `its ${tests.length} tests pass`;
        if (problems.length > 0) printProblems(file, problems);
        else console.log(`${file}: valid, and ${tests.length > 0 ? passing : "it has no tests"}.`);
      }
    }
    return ok ? 0 : 1;
  },
});
