import { readdirSync } from "node:fs";
import { rmdir } from "node:fs/promises";
import { compressAssets } from "./compress";
import { runQuietly } from "./run-quietly";

export type PartName = "prisma" | "server" | "runtime" | "examples" | "package" | "console";

interface Part {
  label: string;
  needs?: PartName[];
  /** Files and folders whose change makes the part stale. */
  inputs: string[];
  /** A file or folder that the part leaves. */
  output: string;
  make(): unknown;
}

const libExcept = (...layers: string[]) =>
  readdirSync("lib")
    .filter((name) => !layers.includes(name))
    .map((name) => `lib/${name}`);

// The tools load on demand, because every `npm start` comes through here and usually has nothing to build.
export const parts: Record<PartName, Part> = {
  prisma: {
    label: "the database client",
    inputs: ["prisma/schema"],
    output: "lib/server/platform/generated/client.ts",
    make: () => runQuietly(process.execPath, ["--import", "tsx", "scripts/database/generate.ts"]),
  },
  server: {
    label: "the server",
    needs: ["prisma"],
    inputs: [...libExcept("runtime", "cli"), "examples"],
    output: "dist/server/main.js",
    make: async () => (await import("./bundles")).bundleServer(),
  },
  runtime: {
    label: "the SDK and CLI",
    inputs: libExcept("server"),
    output: "dist/runtime/index.js",
    make: async () => (await import("./runtime-package")).buildRuntime(),
  },
  examples: {
    label: "the sample agents",
    needs: ["runtime"],
    inputs: ["examples"],
    output: "dist/examples",
    make: async () => (await import("./bundles")).bundleExamples(),
  },
  package: {
    label: "the runtime package",
    needs: ["runtime"],
    inputs: libExcept("server"),
    output: "dist/runtime/types",
    async make() {
      (await import("./runtime-types")).writeRuntimeTypes();
      (await import("./runtime-package")).packRuntime();
    },
  },
  console: {
    label: "the console",
    inputs: [
      ...[
        "app",
        "components",
        "public",
        "next.config.js",
        "postcss.config.mjs",
        "proxy.ts",
        "instrumentation-client.ts",
      ],
      ...libExcept("server", "runtime", "cli"),
    ],
    output: ".next/BUILD_ID",
    async make() {
      await runQuietly(process.execPath, ["node_modules/next/dist/bin/next", "build"], {
        NODE_ENV: "production",
        NEXT_TELEMETRY_DISABLED: "1",
      });
      await compressAssets(".next/static");
      // In a container, Next makes this empty folder for its telemetry settings, even with telemetry off.
      await rmdir("cache").catch(() => {});
    },
  },
};
