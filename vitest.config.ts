import { join } from "node:path";
import { defineConfig } from "vitest/config";

const root = import.meta.dirname;
const pure = ["policy", "filters", "ledger", "contracts", "components", "scripts"].map(
  (name) => `tests/${name}/**/*.test.ts`,
);

export default defineConfig({
  resolve: { alias: { "@": root, gatehouse: join(root, "lib/runtime/index.ts") } },
  test: {
    // Most tests wait on a server or a child process, so even two cores keep two workers busy.
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000 } },
    projects: [
      { extends: true, test: { name: "pure", include: pure } },
      {
        extends: true,
        test: {
          name: "database",
          include: ["tests/**/*.test.ts"],
          exclude: [...pure, "tests/bench/**", "**/node_modules/**"],
          globalSetup: "tests/support/global-setup.ts",
        },
      },
    ],
  },
});
