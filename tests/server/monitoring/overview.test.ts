import { expect, test } from "vitest";
import { generateHistory, steady } from "@/lib/server/overview/sample-history";
import { useApi } from "@/tests/support/api";
import { DAY, HOUR, watched } from "./support";

const api = useApi();

test("the overview counts a day's real decisions, before and after they are rolled up", async () => {
  const shop = await watched(api);
  await generateHistory(api.services, "production", [{ agent: shop.agent, pace: steady }]);
  await shop.send([{}, { ago: 23 * HOUR }, { outcome: "approval" }, { outcome: "deny" }, { ago: 2 * DAY }]);
  const counted = async () => (await api.admin("GET /api/v1/overview")).last_24h;
  expect(await counted()).toEqual({ allowed: 2, asked: 1, denied: 1 });
  await shop.judged();
  expect(await counted()).toEqual({ allowed: 2, asked: 1, denied: 1 });

  const { generated, learning, metrics } = await shop.dashboard("7d");
  expect({ generated, learning }).toEqual({ generated: true, learning: null });
  expect(metrics.calls.low[0]).toBeLessThan(6);
  expect(metrics.calls.high[0]).toBeGreaterThan(6);
});
