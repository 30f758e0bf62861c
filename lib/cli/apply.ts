import { ApiError } from "@/lib/client";
import type { Answer } from "@/lib/contracts";
import { DEFAULT_ENVIRONMENT } from "@/lib/contracts/common";
import { locate, type PolicyProblem, runPolicyTests } from "@/lib/policy";
import { apiFromEnvironment } from "./api";
import { defineCommand, JSON_OPTION, UsageError } from "./command";
import { type PolicyFile, printProblems, readPolicyFile } from "./policy-file";

function problemsOf(file: PolicyFile, all: PolicyFile[]): PolicyProblem[] {
  if (!file.ok) return file.problems;
  const at = (path: PolicyProblem["path"]) => ({ path, ...locate(file.source, path) });
  const problems: PolicyProblem[] = runPolicyTests(file.policy)
    .filter((test) => !test.passed)
    .map(({ name, expected, decision, path }) => ({
      message: `The test "${name}" expects ${expected.join(" or ")}, and got ${decision.tier}. ${decision.reason}`,
      ...at(path),
    }));
  const first = all.find((other) => other.ok && other.policy.agent === file.policy.agent);
  if (first !== file) {
    const message = `The agent ${file.policy.agent} is also in ${first?.path}.`;
    problems.push({ message, remedy: "Give each agent one file.", ...at(["agent"]) });
  }
  return problems;
}

export default defineCommand({
  usage: "POLICY... [options]",
  details: "Every file is validated and its tests are run before any is published. GATEHOUSE_KEY is a personal token.",
  options: {
    env: { type: "string", value: "NAME", default: DEFAULT_ENVIRONMENT, help: "The environment to publish to" },
    message: { type: "string", short: "m", value: "TEXT", help: "Why, for the version history" },
    ...JSON_OPTION,
  },

  async run({ values, operands }) {
    if (operands.length === 0) throw new UsageError("Name at least one policy file.");
    const files: PolicyFile[] = [];
    for (const path of new Set(operands)) files.push(await readPolicyFile(path));
    const problems = files.flatMap((file) =>
      problemsOf(file, files).map((problem) => ({ file: file.path, ...problem })),
    );
    const published: (Answer<"POST /api/v1/policies"> & { file: string })[] = [];
    try {
      for (const problem of problems) printProblems(problem.file, [problem]);
      if (problems.length > 0) throw new Error("Nothing was published.");
      const api = apiFromEnvironment();
      for (const { path, source } of files.filter((file) => file.ok)) {
        const body = { source, environment: values.env, message: values.message };
        const answer = await api("POST /api/v1/policies", { body }).catch((error) => {
          if (error instanceof ApiError && error.status === 422) printProblems(path, error.errors);
          throw new Error(`${path} was not published. ${error.message}`);
        });
        published.push({ file: path, ...answer });
        const { agent, version, environment, changed } = answer;
        if (!values.json)
          console.log(`${agent}: version ${version} ${changed ? "is now" : "was already"} live in ${environment}.`);
      }
    } finally {
      if (values.json) console.log(JSON.stringify({ published, problems }));
    }
  },
});
