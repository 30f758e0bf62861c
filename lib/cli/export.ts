import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { DEFAULT_ENVIRONMENT } from "@/lib/contracts/common";
import { exportPolicy } from "@/lib/policy/export";
import { apiFromEnvironment } from "./api";
import { defineCommand, JSON_OPTION, UsageError } from "./command";
import { readText, systemCause } from "./input";
import { printResult } from "./output";

async function liveSource(name: string, environment: string): Promise<string> {
  const api = apiFromEnvironment();
  const { live } = await api("GET /api/v1/agents/{name}", { params: { name } });
  const version = live.find((deployment) => deployment.environment === environment)?.version;
  if (version === undefined) throw new Error(`No version of ${name} is live in ${environment}.`);
  return (await api("GET /api/v1/agents/{name}/versions/{version}", { params: { name, version } })).source;
}

export default defineCommand({
  usage: "(POLICY | --agent NAME) --to FOLDER [options]",
  details: "Writes policy.yaml, AGENTS.md and skills/NAME/SKILL.md. Importing them gives the same policy.",
  options: {
    agent: { type: "string", value: "NAME", help: "Export this agent's live version, instead of a file" },
    env: { type: "string", value: "NAME", default: DEFAULT_ENVIRONMENT, help: "The environment that it is live in" },
    to: { type: "string", value: "FOLDER", help: "Where to write the files" },
    force: { type: "boolean", help: "Replace files that are there already" },
    ...JSON_OPTION,
  },

  async run({ values: { agent, env, to, force, json }, operands }) {
    if (operands.length !== (agent ? 0 : 1)) throw new UsageError("Name one policy file, or give --agent.");
    if (!to) throw new UsageError("Say where to write the files, with --to FOLDER.");
    const source = agent ? await liveSource(agent, env) : await readText(operands[0] ?? "");
    const files = exportPolicy(source).map(({ path, text }) => ({ path: join(to, path), text }));
    const taken = force ? undefined : files.find(({ path }) => existsSync(path));
    if (taken) throw new Error(`${taken.path} exists, so nothing was written. Add --force to replace it.`);
    for (const { path, text } of files) {
      try {
        await mkdir(dirname(path), { recursive: true });
        await writeFile(path, text);
      } catch (error) {
        const isInTheWay = (error as NodeJS.ErrnoException).code === "EEXIST";
        throw new Error(`${path} can't be written: ${isInTheWay ? "its folder is a file" : systemCause(error)}.`);
      }
    }
    const paths = files.map(({ path }) => path);
    printResult(json, { files: paths }, paths.join("\n"));
  },
});
