import { type DestinationStream, type LevelWithSilent, type Logger, pino, stdSerializers } from "pino";

export type { Logger };

const secretFields = ["authorization", "cookie", "password", "secret", "token", "key", "adminKey", "databaseUrl"];

interface LogOptions {
  level?: LevelWithSilent;
  format?: "json" | "text";
  output?: DestinationStream;
}

/** JSON Lines for a collector; on a terminal, plain sentences and only what needs attention. */
export function createLogger({
  format = process.stderr.isTTY ? "text" : "json",
  level = format === "text" ? "warn" : "info",
  output = process.stderr,
}: LogOptions = {}): Logger {
  return pino(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describeError, error: describeError },
      redact: secretFields.flatMap((field) => [field, `*.${field}`, `*.*.${field}`]),
    },
    format === "json" ? output : { write: (line) => output.write(asText(line)) },
  );
}

/** Drivers hang connections, rows and parameters on their errors, so only these parts are logged. */
function describeError(error: unknown) {
  if (!(error instanceof Error)) return error;
  const { type, message, code, stack } = stdSerializers.err(error);
  return { type, message, code, stack };
}

function asText(line: string): string {
  const { time, level, msg = "", err, ...fields } = JSON.parse(line);
  const details = Object.entries(fields).map(([name, value]) => ` ${name}=${JSON.stringify(value)}`);
  const cause = err ? `\n${err.stack ?? JSON.stringify(err)}` : "";
  return `${new Date(time).toLocaleTimeString("en-GB")} ${level} ${msg}${details.join("")}${cause}\n`;
}
