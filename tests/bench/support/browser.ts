import { chromium } from "@playwright/test";
import { findChromium } from "@/scripts/test/programs";
import { signInContext } from "@/tests/e2e/support/people";
import { afterwards } from "./programs";

/** A browser of its own, signed in as a new person with these roles. */
export async function openSignedIn(server, roles, options) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
  afterwards(() => browser.close());
  const context = await browser.newContext({ baseURL: server.url, ...options });
  await signInContext(context, (await server.person(roles)).email);
  return context;
}
