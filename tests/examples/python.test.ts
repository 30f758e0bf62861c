import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { arrange } from "@/tests/runtime/support";
import { useApi } from "@/tests/support/api";
import { root } from "@/tests/support/built";

const api = useApi();

test.skipIf(spawnSync("python3", ["--version"]).error)("the Python agent is allowed, denied and approved", async () => {
  const shop = await arrange(api);
  const env = { PATH: process.env.PATH, GATEHOUSE_URL: api.url, GATEHOUSE_KEY: shop.key, no_proxy: "*" };
  const refund = async (amount) =>
    (await promisify(execFile)("python3", ["examples/python/agent.py", shop.agent, amount], { cwd: root, env })).stdout;
  expect(await refund("5")).toBe("Refunded 5.\n");
  expect(await refund("-5")).toMatch(/^No refund: /);
  const waiting = refund("100");
  const request = await shop.pending();
  await shop.answer(request, "approve");
  expect(await waiting).toBe("Refunded 100.\n");
  const story = (await shop.events(request.request_id)).map(({ type }) => type);
  expect(story).toEqual(["input", "decision", "approval", "decision", "result", "output"]);
});
