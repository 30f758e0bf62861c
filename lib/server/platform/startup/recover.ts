import { issueRecoveryLink } from "@/lib/server/access/recover";
import { createLogger } from "@/lib/server/platform/log";
import { OperatorError } from "@/lib/server/platform/operator-error";
import type { Settings } from "@/lib/server/platform/settings";
import { joinDatabase } from "./open-database";
import { secretFor } from "./secret";

/** Lets a person back in, whether or not a server is running. Reaching the database and its secret is the authority. */
export async function recover(settings: Settings, packageRoot: string, email: string, asAdmin: boolean): Promise<void> {
  const database = await joinDatabase(settings);
  try {
    const { openPlatform, openServices } = await import("@/lib/server/services");
    const publicUrl = settings.publicUrl ?? `http://localhost:${settings.port}`;
    const secret = await secretFor(database.url, settings);
    const log = createLogger(settings.log);
    const configuration = {
      ...settings,
      databaseUrl: database.url,
      secret,
      publicUrl,
      localUrl: publicUrl,
      packageRoot,
      log,
    };
    const platform = await openPlatform(configuration, new AbortController().signal);
    const link = await openServices(platform)
      .then((services) => issueRecoveryLink(services, email, asAdmin))
      .finally(platform.close);
    if (!link) throw new OperatorError(`There is no account ${email}. Add --admin to create it as an admin.`);
    console.log(`This link sets a new password for ${email}. It works once:\n\n  ${link}\n`);
  } finally {
    await database.stop();
  }
}
