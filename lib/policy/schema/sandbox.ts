import * as z from "zod";
import { parseFolder } from "@/lib/policy/paths/place";
import { duration, parsedBy, size } from "./common";
import { hostPattern, pathPattern } from "./tables";

const variable = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, "must be the name of an environment variable, such as NODE_ENV")
  .refine((name) => !/^GATEHOUSE_/i.test(name), "must not be one of Gatehouse's own variables");

export const sandbox = z.strictObject({
  env: z.array(variable).optional().describe("The environment variables that a command is given, by name."),
  programs: z
    .array(parsedBy(parseFolder))
    .optional()
    .describe("Absolute folders of programs that commands may load, beyond the system's own."),
  memory: size.optional().describe("The most memory that a command may use. 2GB when absent."),
  cpu_time: duration.optional().describe("The most processor time for each process. 10m when absent."),
  processes: z.int().positive().optional().describe("The most processes and threads at once. 512 when absent."),
  max_file_size: size.optional().describe("The largest file that may be read or written. 10MB when absent."),
  file_types: z
    .array(z.string().regex(/^\.[^\s/*]+$/, "must be the end of a file's name, such as .md"))
    .optional()
    .describe("The endings of the files that may be read by read_file, or written. Any when absent."),
  max_rows: z.int().positive().optional().describe("The most rows that sql_query returns. 1,000 when absent."),
});

export const overwrite = z.array(pathPattern);

export const credentials = z.array(
  z.strictObject({
    host: hostPattern
      .refine((host) => !/^\*(?::|$)/.test(host), "must name the host that the credential belongs to")
      .describe("The host that gets it, such as api.example.com."),
    env: variable.describe("The runtime's environment variable that holds it."),
    header: z
      .string()
      .regex(/^[\w-]+$/, "must be a header's name, such as X-Api-Key")
      .optional()
      .describe("The header that carries it. Authorization when absent."),
    prefix: z
      .string()
      .regex(/^[!-~]*$/, "must be one word, such as Basic")
      .optional()
      .describe("The word before it. Bearer when there is no header, else none."),
  }),
);
