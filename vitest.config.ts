import { join } from "node:path";
import { defineConfig } from "vitest/config";

const root = import.meta.dirname;
const pure = ["policy", "filters", "ledger", "contracts", "components", "scripts"].map(
  (name) => `tests/${name}/**/*.test.ts`,
);
/** These replace a module, the clock or the environment. The others share a worker, which loads the server only once. */
const isolated = [
  "tests/runtime/{bundle,spool,hooks/failures}.test.ts",
  "tests/server/{access/throttle,approvals/surroundings,notifications/*}.test.ts",
];
const globalSetup = "tests/support/global-setup.ts";

export default defineConfig({
  resolve: { alias: { "@": root, gatehouse: join(root, "lib/runtime/index.ts") } },
  test: {
    // Most tests wait on a server or a child process, so even two cores keep two workers busy.
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000 } },
    projects: [
      { extends: true, test: { name: "pure", include: pure, isolate: false } },
      { extends: true, test: { name: "isolated", include: isolated, globalSetup } },
      {
        extends: true,
        test: {
          name: "database",
          include: ["tests/**/*.test.ts"],
          exclude: [...pure, ...isolated, "tests/bench/**", "**/node_modules/**"],
          globalSetup,
          isolate: false,
        },
      },
    ],
  },
});
