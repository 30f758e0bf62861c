import { type PolicyProblem, problemOfTest, readPolicy, runPolicyTests, Source } from "@/lib/policy";
import { isObject } from "@/lib/policy/json";
import { lintPolicy } from "@/lib/policy/lint";
import { defineCommand, JSON_OPTION, UsageError } from "./command";
import { printProblems, readSource } from "./policy-file";

const ANOTHER_FORMAT = {
  message: "This is not a Gatehouse policy.",
  remedy: 'Make one from it with "gatehouse import".',
  path: [],
};

function isAnotherFormat(file: string, value: unknown): boolean {
  return /\.md$/i.test(file) || (isObject(value) && !("agent" in value) && "permissions" in value);
}

async function reportOn(file: string) {
  const invalid = (problems: PolicyProblem[]) => ({ file, ok: false, problems, tests: [], lint: [] });
  const text = await readSource(file);
  if (typeof text !== "string") return invalid([text]);
  const source = new Source(text);
  const result = readPolicy(source);
  if (!result.ok) return invalid(isAnotherFormat(file, source.value) ? [ANOTHER_FORMAT] : result.problems);
  const { policy } = result;
  const tests = runPolicyTests(policy);
  const problems = tests.flatMap((test) =>
    test.passed ? [] : { ...problemOfTest(test), ...source.locate(test.path) },
  );
  const lint = lintPolicy(policy.document).map((finding) => ({ ...finding, ...source.locate(finding.path) }));
  return { file, ok: problems.length === 0, agent: policy.agent, problems, tests, lint };
}

export default defineCommand({
  usage: "POLICY... [options]",
  details: "Works offline. Exits with 1 if any file is invalid or has a failing test. Lint only warns.",
  options: { ...JSON_OPTION },

  async run({ values, operands }) {
    if (operands.length === 0) throw new UsageError("Name at least one policy file.");
    const files = [];
    for (const path of new Set(operands)) files.push(await reportOn(path));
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
