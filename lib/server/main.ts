import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { errorCode, OperatorError } from "./platform/operator-error";
import { readSettings } from "./platform/settings";
import { backUp, restore } from "./platform/startup/backup";
import { recover } from "./platform/startup/recover";
import { serve } from "./platform/startup/serve";

const usage = `Usage: gatehouse-server [COMMAND]

  (no command)     run the server
    --api-only     without the console
    --dev          with the console reloading as you edit, in a checkout
  backup FOLDER    copy the database and its secret into a new folder
  restore FOLDER   load a backup into an empty data folder or database
  recover EMAIL    print a link with which that person chooses a new password
    --admin        and make them an admin, creating the account if need be

Settings come from the environment: PORT, HOST, GATEHOUSE_PUBLIC_URL, GATEHOUSE_DATA,
DATABASE_URL and GATEHOUSE_SECRET. docs/operations.md has them all.`;

// This file runs as dist/server/main.js.
const packageRoot = resolve(import.meta.dirname, "../..");

async function main(): Promise<void> {
  const { values: flags, positionals } = parseArgs({
    options: {
      admin: { type: "boolean" },
      dev: { type: "boolean" },
      "api-only": { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
    allowPositionals: true,
  });
  if (flags.help) return console.log(usage);

  const settings = readSettings(process.env, packageRoot);
  // No child process, such as a sample agent, should inherit these.
  for (const name of ["GATEHOUSE_SECRET", "GATEHOUSE_ADMIN_KEY", "DATABASE_URL"]) delete process.env[name];

  const [command, operand] = positionals;
  if (!command) return serve(settings, packageRoot, flags["api-only"] ? "off" : flags.dev ? "dev" : "built");
  if (!operand || positionals.length > 2) throw new OperatorError(usage);
  if (command === "backup") return backUp(settings, resolve(operand));
  if (command === "restore") return restore(settings, resolve(operand));
  if (command === "recover") return recover(settings, packageRoot, operand, Boolean(flags.admin));
  throw new OperatorError(usage);
}

function isForOperator(error: unknown): error is Error {
  const fromSystem = error instanceof Error && "syscall" in error;
  return error instanceof OperatorError || fromSystem || Boolean(errorCode(error)?.startsWith("ERR_PARSE_ARGS"));
}

try {
  await main();
  process.exit(0);
} catch (error) {
  console.error(isForOperator(error) ? error.message : error);
  process.exit(1);
}
