import { writePolicy } from "@/lib/policy/editing/write";
import { openSignedIn } from "@/tests/bench/support/browser";
import { percentile } from "@/tests/bench/support/measure";
import { startGatehouse } from "@/tests/bench/support/programs";
import { heading, report } from "@/tests/bench/support/report";
import { importTools, review, setCells } from "@/tests/server/catalogue/support";
import { TRACKER_TOOLS } from "@/tests/support/tool-lists";

const [AGENTS, TOOLS, GRANTS_EACH, FRAMES] = [200, 500, 50, 240];
const range = (length) => Array.from({ length }, (_, index) => index);

async function timed(label, work) {
  const start = performance.now();
  await work();
  report(label, performance.now() - start, "ms");
}

async function seed(server) {
  const tools = range(TOOLS).map((n) => ({ ...TRACKER_TOOLS[n % TRACKER_TOOLS.length], name: `tool_${n}` }));
  await importTools(server, "fleet", tools);
  await review(server, "fleet");
  for (const agent of range(AGENTS)) {
    const grants = range(GRANTS_EACH).map((n) => {
      const { name, description, inputSchema: input } = tools[(agent * 7 + (n * TOOLS) / GRANTS_EACH) % TOOLS];
      return [`fleet/${name}`, { tier: ["low", "medium", "high"][n % 3], description, input }];
    });
    await server.publish(writePolicy({ agent: `agent-${agent}`, tools: Object.fromEntries(grants) }));
  }
}

/** Runs in the page: the time between frames while scrolling both ways at once. */
const SCROLL = `(async () => {
  const grid = document.querySelector("[role=grid]");
  const gaps = [];
  for (let before = await new Promise(requestAnimationFrame); gaps.length < ${FRAMES}; ) {
    grid.scrollBy(40, 40);
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - before);
    before = now;
  }
  return gaps;
})()`;

export default async function run() {
  heading(`The matrix at ${AGENTS} agents by ${TOOLS} tools, ${GRANTS_EACH} grants each`);
  const server = await startGatehouse({ pages: true });
  await seed(server);
  await timed("Reading it, the first time", () => server.admin("GET /api/v1/matrix"));
  await timed("Reading it again", () => server.admin("GET /api/v1/matrix"));

  const context = await openSignedIn(server, ["author"], { viewport: { width: 1440, height: 900 } });
  const page = await context.newPage();
  await timed("Opening the page", () => page.goto("/matrix").then(() => page.getByRole("grid").waitFor()));
  await timed("A key to its cell saved and redrawn", async () => {
    await page.getByRole("grid").press("d");
    await page.locator('[aria-label$="Deny, unpublished"]').waitFor();
  });

  const devtools = await context.newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  const before = await busy();
  const gaps = await page.evaluate(SCROLL);
  report("Scrolling: the page's processor time for a frame", (((await busy()) - before) * 1000) / FRAMES, "ms", {
    atMost: 16,
  });
  report("Scrolling: between frames, median", percentile(gaps, 0.5), "ms");
  report("Scrolling: between frames, p95", percentile(gaps, 0.95), "ms");
  report("Cells in the document", await page.getByRole("gridcell").count());
  await page.close();

  const agents = range(20).map((n) => `agent-${n}`);
  const tools = range(25).map((n) => `fleet/tool_${n}`);
  await timed("Granting 25 tools to 20 agents", () => setCells(server, agents, tools, "high"));
  await timed("Reading it after that", () => server.admin("GET /api/v1/matrix"));
}
