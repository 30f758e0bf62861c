import { describe } from "vitest";
import { inRequest, listening, mockServer, overStdio, textIn } from "@/tests/runtime/mcp/support";
import { TOOLS, testAdapter } from "./suite";

const through =
  (connect) =>
  async ({ scene, requestId, context }) => {
    const server = mockServer(TOOLS);
    const call = inRequest(await connect(scene, context, server.words("suite")), requestId);
    return async (tool, args) => {
      const before = server.calls().length;
      const text = textIn(await call(tool, args));
      return { ranWith: server.calls()[before]?.args, text };
    };
  };

describe("stdio, 2025-11-25", () => {
  const connect = (scene, context, words) => overStdio(scene, ["--context", JSON.stringify(context), ...words]);
  testAdapter(through(connect), { prefix: "suite/" });
});

describe("HTTP, 2026-07-28", () => {
  const connect = async (scene, { tenant }, words) =>
    (await listening(scene, words)).connect(tenant, { revision: "2026-07-28" });
  testAdapter(through(connect), { prefix: "suite/" });
});
