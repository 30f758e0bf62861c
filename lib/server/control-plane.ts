import { setMaxListeners } from "node:events";
import type { RequestListener } from "node:http";
import { access } from "./access";
import { adoptAdminKey, issueSetupLink } from "./access/first-admin";
import { agents } from "./agents";
import { approvals } from "./approvals";
import { audit } from "./audit";
import { catalogue } from "./catalogue";
import { decisions } from "./decisions";
import { drills } from "./drills";
import { filters } from "./filters";
import { monitoring } from "./monitoring";
import { notifications } from "./notifications";
import { overview } from "./overview";
import { startBackground } from "./platform/background";
import { createApp } from "./platform/http/app";
import { system } from "./platform/http/system-feature";
import { reviews } from "./reviews";
import { runtimes } from "./runtimes";
import { type Configuration, openPlatform, openServices, type Services } from "./services";

export const features = [
  system,
  access,
  agents,
  catalogue,
  runtimes,
  decisions,
  approvals,
  reviews,
  audit,
  filters,
  drills,
  monitoring,
  notifications,
  overview,
];

export interface ControlPlane {
  services: Services;
  listener: RequestListener;
  /** A one-time link that creates the first admin, while there is none. */
  setupLink(): Promise<string | undefined>;
  /** Ends open streams and long polls, so that the HTTP server can close. */
  drain(): void;
  close(): Promise<void>;
}

/** The whole API, on a database that is already migrated. */
export async function openControlPlane(configuration: Configuration): Promise<ControlPlane> {
  const draining = new AbortController();
  setMaxListeners(0, draining.signal);
  const platform = await openPlatform(configuration, draining.signal);
  try {
    const services = await openServices(platform);
    await adoptAdminKey(services);
    const stopBackground = await startBackground(services, features);
    const routes = features.flatMap((feature) => feature.routes);
    return {
      services,
      listener: createApp(services, routes),
      setupLink: () => issueSetupLink(services),
      drain: () => draining.abort(),
      async close() {
        draining.abort();
        await stopBackground();
        await platform.close();
      },
    };
  } catch (error) {
    await platform.close();
    throw error;
  }
}
