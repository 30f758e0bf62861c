import { devices } from "@playwright/test";
import { openSignedIn } from "@/tests/bench/support/browser";
import { alternate } from "@/tests/bench/support/measure";
import { startGatehouse } from "@/tests/bench/support/programs";
import { heading, report } from "@/tests/bench/support/report";
import { shopPolicy } from "@/tests/support/policies";

const WAITING = 20;
const megabits = (count) => (count * 1_000_000) / 8;
/** What the browser holds beforehand. A real first visit comes from the sign-in page. */
const CACHES = {
  "nothing cached": async () => {},
  "after signing in": async (page) => {
    const cookies = await page.context().cookies();
    await page.context().clearCookies();
    await page.goto("/sign-in");
    await page.context().addCookies(cookies);
  },
  "later visits": (page) => page.goto("/inbox"),
};
const NETWORKS = {
  "4G (9 Mbit/s, 60 ms)": { downloadThroughput: megabits(9), uploadThroughput: megabits(1.5), latency: 60 },
  "slow 4G (1.6 Mbit/s, 150 ms)": { downloadThroughput: megabits(1.6), uploadThroughput: megabits(0.75), latency: 150 },
};

export default async function run() {
  heading(`The inbox on a phone with a processor four times slower, with ${WAITING} requests waiting`);
  const server = await startGatehouse({ pages: true });
  // An agent each, since like requests from one would be folded into a single card.
  const agents = Array.from({ length: WAITING }, (_, n) => `shop-${n}`);
  for (const agent of agents) await server.publish(shopPolicy(agent));
  const { client } = await server.runtimeKey(agents);
  for (const [n, agent] of agents.entries()) {
    await client("POST /api/v1/decide", {
      body: { agent, tool: "refund", args: { amount: 100 + n }, request_id: `request-${n}` },
    });
  }
  const context = await openSignedIn(server, ["approver"], {
    viewport: { width: 390, height: 844 },
    isMobile: true,
    userAgent: devices["Pixel 7"].userAgent,
    serviceWorkers: "block",
  });

  const open = (network, fillCache) => async () => {
    const page = await context.newPage();
    const devTools = await context.newCDPSession(page);
    await devTools.send("Network.enable");
    await devTools.send("Network.clearBrowserCache");
    await fillCache(page);
    await page.goto("about:blank");
    await devTools.send("Network.emulateNetworkConditions", { offline: false, ...network });
    await devTools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
    await page.goto("/inbox", { waitUntil: "commit" });
    const figures = await (await page.waitForFunction(onceUsable)).jsonValue();
    await page.close();
    return figures;
  };

  const visits = Object.entries(NETWORKS).flatMap(([name, network]) =>
    Object.entries(CACHES).map(([held, fillCache]) => [`${name}, ${held}`, open(network, fillCache)]),
  );
  for (const [name, passes] of Object.entries(await alternate(Object.fromEntries(visits)))) {
    const all = (figure) => passes.map((figures) => figures[figure]);
    report(`${name}: readable`, all("readable"), "ms");
    report(`${name}: usable`, all("usable"), "ms", { atMost: 1500 });
    report(`${name}: script fetched`, all("scriptKilobytes"), "KB", { atMost: 200 });
  }
}

/** Runs in the page. It is usable once Approve can be pressed. */
function onceUsable() {
  const [paint] = performance.getEntriesByName("first-contentful-paint");
  if (!paint || !document.querySelector("main article button:enabled")) return undefined;
  const scripts = performance.getEntriesByType("resource").filter(({ name }) => name.endsWith(".js"));
  const scriptKilobytes = scripts.reduce((sum, { transferSize }) => sum + transferSize, 0) / 1000;
  return { readable: paint.startTime, usable: performance.now(), scriptKilobytes };
}
