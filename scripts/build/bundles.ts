import { mkdirSync, rmSync } from "node:fs";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";

/** Bundles for Node into an emptied folder. What a program imports on demand becomes a file of its own. */
export async function bundle(outdir: string, options: BuildOptions): Promise<Metafile> {
  rmSync(outdir, { recursive: true, force: true });
  mkdirSync(outdir, { recursive: true });
  const { metafile } = await build({
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    loader: { ".yaml": "text" },
    logLevel: "silent",
    ...options,
    outdir,
    metafile: true,
  });
  return metafile;
}

export function bundleServer() {
  return bundle("dist/server", {
    entryPoints: {
      main: "lib/server/main.ts",
      "console-thread": "lib/server/platform/console/thread.ts",
      "policy-worker": "lib/server/agents/policy-work/tasks.ts",
    },
    packages: "external",
  });
}

// The samples run on the very package that users install.
const builtRuntime: Plugin = {
  name: "built-runtime",
  setup: (build) => build.onResolve({ filter: /^gatehouse$/ }, () => ({ path: "../runtime/index.js", external: true })),
};

export function bundleExamples() {
  return bundle("dist/examples", {
    entryPoints: ["examples/*.ts"],
    packages: "external",
    plugins: [builtRuntime],
  });
}
