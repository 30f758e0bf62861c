import { readdirSync } from "node:fs";
import { fillInstallation, SCALES } from "@/tests/bench/routes/installation";
import { openSignedIn } from "@/tests/bench/support/browser";
import { alternate, percentile } from "@/tests/bench/support/measure";
import { cleanUp, startGatehouse } from "@/tests/bench/support/programs";
import { heading, report } from "@/tests/bench/support/report";

const PAGES = readdirSync("app/(console)", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith("page.tsx"))
  .map((file) => `/${file}`.replace(/\/page\.tsx$/, "") || "/")
  .filter((page) => new RegExp(process.env.BENCH_ROUTES ?? "").test(page))
  .sort();

/** Runs in the page: when its last placeholder went, the longest that it froze, and what it then shows. */
const UNTIL_LOADED = `(async () => {
  let frozen = 0;
  new PerformanceObserver((tasks) => {
    frozen = Math.max(frozen, ...tasks.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask", buffered: true });
  let loaded;
  for (let calm = 0; calm < 15; ) {
    await new Promise(requestAnimationFrame);
    const isLoaded = document.querySelector("main h1") && !document.querySelector("body > [inert], main .animate-pulse");
    calm = isLoaded ? calm + 1 : 0;
    if (calm === 1) loaded = performance.now();
  }
  return { loaded, frozen, elements: document.querySelectorAll("*").length, text: document.body.innerText };
})()`;

export default async function run() {
  for (const scale of SCALES) {
    heading(`Every page on a desktop, from its address to its last placeholder, at ${scale} times the usual size`);
    const server = await startGatehouse({ pages: true });
    const { agent, task, ask } = await fillInstallation(server, scale);
    const ids = {
      agents: agent,
      monitoring: agent,
      inbox: await ask(),
      requests: task.request_id,
      reviews: task.review,
    };
    const page = await (await openSignedIn(server, ["admin"], { viewport: { width: 1440, height: 900 } })).newPage();

    const medians = [];
    for (const name of PAGES) {
      const { visits } = await alternate({
        async visits() {
          await page.goto(
            name.replace(/^\/(\w+)\/\[\w+\]/, (_, kind) => `/${kind}/${ids[kind]}`),
            { waitUntil: "commit" },
          );
          const { text, ...figures } = await page.evaluate(UNTIL_LOADED);
          if (/could not be loaded|Not found|ran into a problem/.test(text))
            throw new Error(`${name} failed:\n${text}`);
          return figures;
        },
      });
      const all = (figure) => visits.map((figures) => figures[figure]);
      medians.push(percentile(all("loaded"), 0.5));
      report(
        `${name}: ${visits[0].elements} elements, frozen ${percentile(all("frozen"), 0.5)} ms`,
        all("loaded"),
        "ms",
      );
    }
    report(`The ${PAGES.length} pages' medians`, medians, "ms");
    await cleanUp();
  }
}
