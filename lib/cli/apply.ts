import { type ApiClient, ApiError } from "@/lib/client";
import { DEFAULT_ENVIRONMENT } from "@/lib/contracts/common";
import { type PolicyProblem, Source } from "@/lib/policy";
import { isObject } from "@/lib/policy/json";
import { apiFromEnvironment } from "./api";
import { defineCommand, JSON_OPTION, UsageError } from "./command";
import { printProblems, readSource } from "./policy-file";
import { reviewText } from "./review-text";

interface Policy {
  file: string;
  source: string;
}

type Problem = PolicyProblem & { file: string };

/** The server checks each file, as only it can pin schemas from the catalogue. A dry run reports failing tests itself. */
async function checkFiles(api: ApiClient, paths: string[], isDryRun: boolean) {
  const policies: Policy[] = [];
  const problems: Problem[] = [];
  const fileOf = new Map<unknown, string>();
  for (const file of new Set(paths)) {
    const source = await readSource(file);
    const report = (found: readonly PolicyProblem[]) =>
      problems.push(...found.map((problem) => ({ file, ...problem })));
    if (typeof source !== "string") {
      report([source]);
      continue;
    }
    const checked = await api("POST /api/v1/policies/check", { body: { source } }).catch(failFor(file));
    report([...checked.problems, ...(isDryRun ? [] : checked.failures)]);
    if (checked.problems.length > 0) continue;
    policies.push({ file, source });
    if (paths.length === 1) continue;
    const text = new Source(source);
    const agent = isObject(text.value) && text.value.agent;
    if (fileOf.has(agent)) {
      const message = `The agent ${agent} is also in ${fileOf.get(agent)}.`;
      report([{ message, remedy: "Give each agent one file.", path: ["agent"], ...text.locate(["agent"]) }]);
    } else fileOf.set(agent, file);
  }
  return { policies, problems };
}

function failFor(file: string) {
  return (error: Error): never => {
    if (error instanceof ApiError && error.status === 422) printProblems(file, error.errors);
    throw new Error(`${file} was not published. ${error.message}`);
  };
}

export default defineCommand({
  usage: "POLICY... [options]",
  details: "Every file is validated and its tests are run before any is published. GATEHOUSE_KEY is a personal token.",
  options: {
    env: { type: "string", value: "NAME", default: DEFAULT_ENVIRONMENT, help: "The environment to publish to" },
    message: { type: "string", short: "m", value: "TEXT", help: "Why, for the version history" },
    "dry-run": { type: "boolean", help: "Print what publishing would do, as Markdown, and change nothing" },
    propose: { type: "boolean", help: "Leave each policy for a second person to publish" },
    ...JSON_OPTION,
  },

  async run({ values, operands }) {
    if (operands.length === 0) throw new UsageError("Name at least one policy file.");
    const { env: environment, message, "dry-run": isDryRun = false, propose, json } = values;
    const api = apiFromEnvironment();
    const { policies, problems } = await checkFiles(api, operands, isDryRun);
    const results: object[] = [];
    let exitCode = 0;

    function print(result: object, text: string) {
      results.push(result);
      if (!json) console.log(text);
    }

    try {
      for (const problem of problems) printProblems(problem.file, [problem]);
      if (problems.length > 0) throw new Error("Nothing was published.");
      for (const { file, source } of policies) {
        const body = { source, environment, message };
        if (isDryRun) {
          const review = await api("POST /api/v1/policies/review", { body: { source, environment } }).catch(
            failFor(file),
          );
          if (review.tests.failures.length > 0) exitCode = 1;
          print({ file, ...review }, reviewText(review, file));
        } else if (propose) {
          const proposal = await api("POST /api/v1/proposals", { body }).catch(failFor(file));
          print(
            { file, ...proposal },
            `${proposal.agent}: proposed for ${environment}. Someone else can now publish it.`,
          );
        } else {
          const answer = await api("POST /api/v1/policies", { body }).catch(failFor(file));
          const { agent, version, changed } = answer;
          print(
            { file, ...answer },
            `${agent}: version ${version} ${changed ? "is now" : "was already"} live in ${environment}.`,
          );
        }
      }
      return exitCode;
    } finally {
      if (json)
        console.log(JSON.stringify({ [isDryRun ? "reviews" : propose ? "proposed" : "published"]: results, problems }));
    }
  },
});
