import { readPolicy } from "@/lib/policy";
import { checkImportSize, formatNote, ImportError, type ImportFile, importFiles } from "@/lib/policy/import";
import { name as nameSchema } from "@/lib/policy/schema/common";
import { defineCommand, JSON_OPTION, UsageError } from "./command";
import { readText } from "./input";
import { printable } from "./output";

async function readAll(names: string[]): Promise<ImportFile[]> {
  const files: ImportFile[] = [];
  for (const name of names) {
    files.push({ name, text: await readText(name) });
    checkImportSize(files);
  }
  return files;
}

export default defineCommand({
  usage: "FILE... [options]",
  details:
    "Takes AGENTS.md, agent definitions, SKILL.md, Claude Code settings, MCP tool lists, task policies and exports. " +
    "Prints one policy, and on standard error each thing that it could not carry over.",
  options: {
    agent: { type: "string", value: "NAME", help: "The agent's name, instead of the one in the files" },
    server: { type: "string", value: "NAME", help: "The MCP server of a tool list, instead of the file's name" },
    ...JSON_OPTION,
  },

  async run({ values: { agent, server, json }, operands }) {
    if (operands.length === 0) throw new UsageError("Name at least one file.");
    for (const [option, value] of Object.entries({ agent, server })) {
      const fault = nameSchema.optional().safeParse(value).error?.issues[0]?.message;
      if (fault) throw new UsageError(`--${option} ${fault}.`);
    }
    try {
      const files = await readAll([...new Set(operands)]);
      const { source, document, notes } = importFiles(files, { agent, server });
      // The importer also runs in browsers, so it doesn't compile JSON Schemas.
      const compiled = readPolicy(document);
      if (!compiled.ok) throw new ImportError(`${compiled.problems[0]?.message} Correct that schema in its tool list.`);
      process.stdout.write(json ? `${JSON.stringify({ policy: document, notes })}\n` : source);
      if (!json) for (const note of notes) console.error(printable(formatNote(note)));
      return 0;
    } catch (error) {
      if (!(error instanceof ImportError)) throw error;
      console.error(printable(formatNote(error)));
      return 1;
    }
  },
});
