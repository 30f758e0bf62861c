import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type Plugin } from "esbuild";

// With only these options, `gatehouse hook` loads nothing on demand.
const LAUNCHER = `#!/usr/bin/env node
const [name, ...words] = process.argv.slice(2);
const isEvent = name === "hook" && words.every((word) => /^(?:[^-]|--(?:agent|timeout|context|state|installed)(?:=|$))/.test(word));
if (isEvent) process.getBuiltinModule("node:module").createRequire(import.meta.url)("./hook.cjs");
else await import("./main.js");
`;

const onlyTheHook: Plugin = {
  name: "only-the-hook",
  setup: (build) =>
    build.onResolve({ filter: /./ }, ({ kind, path }) =>
      kind === "dynamic-import" && path !== "./hook" ? { path, external: true } : undefined,
    ),
};

/** A hook runs twice for each tool call, so it gets the CLI as one CommonJS file, which Node starts far sooner. */
export async function writeCommand(folder: string): Promise<void> {
  await build({
    entryPoints: ["lib/cli/main.ts"],
    outfile: join(folder, "hook.cjs"),
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20.19",
    define: { "import.meta.dirname": "__dirname" },
    plugins: [onlyTheHook],
    minifyWhitespace: true,
    logLevel: "silent",
  });
  writeFileSync(join(folder, "cli.js"), LAUNCHER, { mode: 0o755 });
}
