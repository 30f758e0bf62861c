import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { apiFromEnvironment } from "./api";
import { defineCommand, UsageError } from "./command";
import { isFolder, systemCause } from "./input";

const filter = (value: string, help: string) => ({ type: "string", value, help }) as const;

export default defineCommand({
  usage: "[options]",
  details: "With no filter it exports the whole log. It needs an auditor's or an admin's token in GATEHOUSE_KEY.",
  options: {
    output: { type: "string", short: "o", value: "FILE", help: "Write here instead of to standard output" },
    format: { type: "string", value: "jsonl|csv", help: "JSON Lines, which can be verified (default), or CSV" },
    json: { type: "boolean", help: "The same as --format jsonl" },
    checkpoint: { type: "boolean", help: "Export only a signed checkpoint of the log, to keep elsewhere" },
    request: filter("ID", "Only this request_id"),
    agent: filter("NAME", "Only this agent"),
    env: filter("NAME", "Only this environment"),
    tool: filter("NAME", "Only this tool"),
    type: filter("TYPE", "Only this type of event"),
    outcome: filter("allow|approval|deny", "Only this outcome"),
    tier: filter("TIER", "Only this tier"),
    user: filter("NAME", "Only this user"),
    tenant: filter("NAME", "Only this tenant"),
    from: filter("TIME", "At or after this date or time"),
    to: filter("TIME", "Before this date or time"),
    text: filter("TEXT", "Only events that hold this text"),
  },

  async run({ values: { output, checkpoint, request, env, json, ...rest }, operands }) {
    if (operands.length > 0) throw new UsageError("Name a request with --request, and a file with --output.");
    if (output && isFolder(output)) throw new UsageError(`--output takes a file, and ${output} is a folder.`);
    if (json && rest.format === "csv") throw new UsageError("Give either --json or --format csv.");
    const query = { ...rest, request_id: request, environment: env };
    if (checkpoint && Object.values(query).some((value) => value !== undefined)) {
      throw new UsageError("A checkpoint covers the whole log, so it takes no filter or format.");
    }
    const api = apiFromEnvironment();
    const { body } = await api.raw(checkpoint ? "GET /api/v1/audit/checkpoint" : "GET /api/v1/audit/export", { query });
    const chunks = body as unknown as AsyncIterable<Uint8Array>;
    if (output === undefined) return pipeline(chunks, process.stdout, { end: false });

    // A download that breaks off must not take the place of an earlier export.
    const partial = `${output}.${randomUUID()}.part`;
    try {
      await pipeline(chunks, createWriteStream(partial, { mode: 0o600 }));
      await rename(partial, output);
    } catch (error) {
      await rm(partial, { force: true });
      throw new Error(`${output} was not written: ${systemCause(error)}.`);
    }
  },
});
