import { type Authenticate, createAuthenticator } from "./access/authenticate";
import { openSigner, type Signer } from "./access/signer";
import type { SingleSignOnSettings } from "./access/single-sign-on-settings";
import { createLivePolicies, type LivePolicies } from "./agents/live-policies";
import { type AuditLog, createAuditLog } from "./audit/audit-log";
import { createLiveControls, type LiveControls } from "./monitoring/live-controls";
import type { AddressRange } from "./platform/address-ranges";
import { openBus } from "./platform/bus";
import { changeRunner, type RunChange } from "./platform/change";
import { openDatabase } from "./platform/database";
import type { Logger } from "./platform/log";
import { createVault } from "./platform/vault";

export interface Configuration {
  databaseUrl: string;
  secret: string;
  publicUrl: string;
  /** Where this very process listens. */
  localUrl: string;
  adminKey?: string;
  singleSignOn?: SingleSignOnSettings;
  trustedProxies?: AddressRange[];
  packageRoot: string;
  /** Set while it holds the database. Replicas have none, and must all make the very same bundle. */
  dataFolder?: string;
  log: Logger;
}

/** What every feature stands on. */
export type Platform = Awaited<ReturnType<typeof openPlatform>>;

/** The platform, and the small interfaces through which features meet. */
export interface Services extends Platform {
  audit: AuditLog;
  change: RunChange;
  authenticate: Authenticate;
  signer: Signer;
  policies: LivePolicies;
  controls: LiveControls;
}

export async function openPlatform(configuration: Configuration, draining: AbortSignal) {
  const { databaseUrl, secret, log } = configuration;
  const database = openDatabase(databaseUrl, log);
  const bus = await openBus(databaseUrl, database.sql, log);
  const close = async () => {
    await bus.close();
    await database.db.$disconnect();
    await database.pool.end();
  };
  return { ...configuration, ...database, bus, vault: createVault(secret), draining, close };
}

export async function openServices(platform: Platform): Promise<Services> {
  const audit = createAuditLog(platform);
  return {
    ...platform,
    audit,
    change: changeRunner(platform.db, platform.bus, audit),
    authenticate: createAuthenticator(platform),
    signer: await openSigner(platform),
    policies: createLivePolicies(platform),
    controls: createLiveControls(platform),
  };
}
