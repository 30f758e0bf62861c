import { test as base, expect } from "@playwright/test";
import { startServer } from "@/tests/support/server-process";
import { watchForErrors } from "./checks";
import { adminClient, ensurePerson, signInContext } from "./people";

export { PASSWORD } from "@/tests/support/actors";
export { expectAccessible } from "./checks";
export { ADMIN_EMAIL, clientFor } from "./people";
export { expect };

export const SCREENS = {
  desktop: { viewport: { width: 1440, height: 900 } },
  phone: { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true },
};

/** The console's frame shows before its script runs, and a key pressed then is lost. So opening a page waits for that. */
function untilUsable(page) {
  for (const method of ["goto", "reload"]) {
    const open = page[method].bind(page);
    page[method] = async (...given) => {
      const response = await open(...given);
      await page.locator("body > [inert]").waitFor({ state: "detached" });
      return response;
    };
  }
  return page;
}

export const test = base.extend({
  /** More settings for the server: `test.use({ serverEnv })` at the top of a spec. */
  serverEnv: [{}, { option: true }],

  running: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const running = {};
      await use(running);
      await running.server?.stop();
    },
    { scope: "worker" },
  ],

  /** A production server with an empty database, shared by the tests of one spec file. */
  server: async ({ running, serverEnv }, use, { file }) => {
    if (running.file !== file) {
      await running.server?.stop();
      Object.assign(running, { server: await startServer({ env: serverEnv }), admin: undefined, file });
    }
    await use(running.server);
  },

  /** The typed API client, as the first admin. */
  admin: async ({ running, server }, use) => {
    running.admin ??= await adminClient(server);
    await use(running.admin);
  },

  /** What went wrong in the test's pages. Anything left in it fails the test. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  pageErrors: async ({}, use) => {
    const errors = [];
    await use(errors);
    expect(errors, "errors in the browser").toEqual([]);
  },

  /** `openPage({ screen: "phone", colorScheme: "dark" })`: a page in a browser of its own, signed out. */
  openPage: async ({ browser, server, pageErrors }, use) => {
    const contexts = [];
    await use(async ({ screen = "desktop", ...options } = {}) => {
      const context = await browser.newContext({
        baseURL: server.url,
        reducedMotion: "reduce",
        ...SCREENS[screen],
        ...options,
      });
      contexts.push(context);
      await watchForErrors(context, pageErrors);
      return untilUsable(await context.newPage());
    });
    await Promise.all(contexts.map((context) => context.close()));
  },

  page: async ({ openPage }, use) => use(await openPage()),

  /** `signedIn("approver", { screen: "phone" })`: a page for approver@example.com, or for another `email`. */
  signedIn: async ({ server, admin, openPage }, use) => {
    await use(async (role, { email, name, groups, ...options } = {}) => {
      const person = await ensurePerson(server, admin, { role, email, name, groups });
      const page = await openPage(options);
      await signInContext(page.context(), person.email);
      return page;
    });
  },
});
