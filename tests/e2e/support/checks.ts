import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";

// Refusals and lost connections are what many tests are about, and the browser logs each one. A 500 is never expected.
const EXPECTED = /^Failed to load resource: (net::|the server responded with a status of (4\d\d|503))/;

/** Collects uncaught errors, console errors and content security policy violations from every page of a context. */
export async function watchForErrors(context, errors) {
  await context.addInitScript(() =>
    document.addEventListener("securitypolicyviolation", (event) =>
      console.error(`${event.violatedDirective} blocked ${event.blockedURI} in ${event.sourceFile}`),
    ),
  );
  context.on("weberror", (event) => errors.push(event.error().message));
  context.on("console", (message) => {
    if (message.type() === "error" && !EXPECTED.test(message.text())) errors.push(message.text());
  });
}

/** No serious axe finding, and no scrolling sideways. */
export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page })
    .options({ resultTypes: ["violations"] })
    .setLegacyMode()
    .analyze();
  const findings = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
  expect(findings).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
    page.viewportSize().width,
  );
}
