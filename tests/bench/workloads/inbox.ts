import { chromium, devices } from "@playwright/test";
import { findChromium } from "@/scripts/test/programs";
import { alternate, millisecondsOf } from "@/tests/bench/support/measure";
import { afterwards, startGatehouse } from "@/tests/bench/support/programs";
import { heading, report } from "@/tests/bench/support/report";
import { signInContext } from "@/tests/e2e/support/people";
import { shopPolicy } from "@/tests/support/policies";

const WAITING = 20;
const megabits = (count) => (count * 1_000_000) / 8;
// The page is inert until its script has taken over.
const STAGES = { readable: "main article button", usable: "body > :not([inert]) main article button" };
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
  const { email } = await server.person(["approver"]);
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
  afterwards(() => browser.close());
  const context = await browser.newContext({
    baseURL: server.url,
    viewport: { width: 390, height: 844 },
    isMobile: true,
    userAgent: devices["Pixel 7"].userAgent,
    serviceWorkers: "block",
  });
  await signInContext(context, email);

  let scriptBytes;
  const open = (network, isFirstVisit, selector) => async () => {
    const page = await context.newPage();
    const devTools = await context.newCDPSession(page);
    await devTools.send("Network.enable");
    if (isFirstVisit) await devTools.send("Network.clearBrowserCache");
    await devTools.send("Network.emulateNetworkConditions", { offline: false, ...network });
    await devTools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
    const milliseconds = await millisecondsOf(async () => {
      await page.goto("/inbox", { waitUntil: "commit" });
      await page.waitForFunction((selector) => document.querySelector(selector)?.checkVisibility(), selector);
    });
    const scripts = await page.evaluate(() =>
      performance
        .getEntriesByType("resource")
        .filter(({ name }) => /\.js\b/.test(name))
        .map((entry) => entry.encodedBodySize),
    );
    scriptBytes = scripts.reduce((sum, bytes) => sum + bytes, 0);
    await page.close();
    return milliseconds;
  };

  const visits = Object.entries(NETWORKS).flatMap(([name, network]) => [
    [`${name}, first visit, readable`, open(network, true, STAGES.readable)],
    [`${name}, first visit, usable`, open(network, true, STAGES.usable)],
    [`${name}, later visits, usable`, open(network, false, STAGES.usable)],
  ]);
  for (const [name, times] of Object.entries(await alternate(Object.fromEntries(visits))))
    report(name, times, "ms", { atMost: 1500 });
  report("Compressed script", scriptBytes / 1000, "KB", { atMost: 200 });
}
