import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import * as z from "zod";
import { singleSignOnVariables } from "@/lib/server/access/single-sign-on-settings";
import { notificationVariables } from "@/lib/server/notifications/settings";
import { addressRanges } from "./address-ranges";
import { OperatorError } from "./operator-error";

const portRule = "must be a number from 0 to 65535";
const originRule = "must be an http or https address with no path, such as https://gatehouse.example.com";
const longEnough = z.string().min(32, "must have 32 characters or more; `openssl rand -hex 32` makes one");

const variables = z.object({
  PORT: z.string().regex(/^\d+$/, portRule).transform(Number).pipe(z.number().max(65535, portRule)).default(3000),
  HOST: z.string().default("127.0.0.1"),
  GATEHOUSE_PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: originRule })
    .transform((address) => new URL(address))
    .refine((url) => url.href === `${url.origin}/`, originRule)
    .transform((url) => url.origin)
    .optional(),
  GATEHOUSE_SECRET: longEnough.optional(),
  GATEHOUSE_ADMIN_KEY: longEnough.regex(/^[!-~]+$/, "must be printable ASCII with no spaces").optional(),
  GATEHOUSE_DATA: z.string().optional(),
  DATABASE_URL: z
    .string()
    .refine(
      // A URL for a Unix socket has no host, which the URL parser refuses after a user name.
      (url) => /^postgres(ql)?:\/\//.test(url) && URL.canParse(url.replace("@/", "@localhost/")),
      "must look like postgresql://user:password@host:5432/database, with special characters percent-encoded",
    )
    .optional(),
  GATEHOUSE_TRUSTED_PROXIES: addressRanges,
  ...notificationVariables.shape,
  GATEHOUSE_POSTGRES_BIN: z.string().optional(),
  GATEHOUSE_LOG_LEVEL: z.enum(["debug", "info", "warn", "error"], "must be debug, info, warn or error").optional(),
  GATEHOUSE_LOG_FORMAT: z.enum(["json", "text"], "must be json or text").optional(),
});

export type Settings = ReturnType<typeof readSettings>;

export function readSettings(environment: Record<string, string | undefined>, packageRoot: string) {
  // Compose files and secret stores hand over empty values and trailing newlines.
  const given = Object.fromEntries(
    Object.entries(environment).map(([name, value]) => [name, value?.trim() || undefined]),
  );
  const data = checked(variables, given);

  return {
    port: data.PORT,
    host: data.HOST,
    publicUrl: data.GATEHOUSE_PUBLIC_URL,
    secret: data.GATEHOUSE_SECRET,
    adminKey: data.GATEHOUSE_ADMIN_KEY,
    singleSignOn: given.GATEHOUSE_OIDC_ISSUER ? checked(singleSignOnVariables, given) : undefined,
    dataFolder: resolve(
      data.GATEHOUSE_DATA?.replace(/^~(?=\/|$)/, homedir) ?? defaultDataFolder(environment.XDG_DATA_HOME, packageRoot),
    ),
    trustedProxies: data.GATEHOUSE_TRUSTED_PROXIES,
    databaseUrl: data.DATABASE_URL,
    postgresBin: data.GATEHOUSE_POSTGRES_BIN,
    log: { level: data.GATEHOUSE_LOG_LEVEL, format: data.GATEHOUSE_LOG_FORMAT },
  };
}

function checked<Schema extends z.ZodType>(schema: Schema, given: object): z.output<Schema> {
  const { data, error } = schema.safeParse(given);
  if (error)
    throw new OperatorError(error.issues.map(({ path, message }) => `${String(path[0])} ${message}.`).join(" "));
  return data;
}

/** An installed package's own folder is replaced by every upgrade, so its data lives with the user's. */
function defaultDataFolder(dataHome: string | undefined, packageRoot: string): string {
  const installed = packageRoot.split(sep).includes("node_modules");
  return installed ? join(dataHome || join(homedir(), ".local/share"), "gatehouse-server") : join(packageRoot, "data");
}
