import { copyFileSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Plugin } from "esbuild";
import { bundle } from "./bundles";
import { writeCommand } from "./command";
import { runQuietly } from "./run-quietly";

const folder = "dist/runtime";

// Bundled CommonJS packages expect these two.
const commonJsGlobals = `import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url),__dirname=import.meta.dirname;`;

// The AI SDK takes zod as one object, which would keep all of zod, in every language, in the part that each command loads.
const shakeableZod: Plugin = {
  name: "shakeable-zod",
  setup: (build) =>
    build.onLoad({ filter: /node_modules.(ai|@ai-sdk.[\w-]+).dist.*\.mjs$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(
        /^import \{ (?:z as )?(z\d*) \} (?=from "zod(?:\/v4)?")/gm,
        "import * as $1 ",
      ),
    })),
};

const readManifest = (packageFolder: string) => JSON.parse(readFileSync(join(packageFolder, "package.json"), "utf8"));

/** The SDK and CLI as a package with no dependencies. */
export async function buildRuntime(): Promise<void> {
  const { outputs } = await bundle(folder, {
    entryPoints: {
      index: "lib/runtime/index.ts",
      main: "lib/cli/main.ts",
      "hook-service": "lib/runtime/hooks/service/main.ts",
    },
    banner: { js: commonJsGlobals },
    plugins: [shakeableZod],
    // Names stay, so that stack traces can be read.
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: "none",
  });
  const bundled = Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs));
  const thirdParty = bundled.filter((file) => file.includes("node_modules/"));

  copyWebAssembly(thirdParty);
  writeFileSync(join(folder, "THIRD-PARTY-NOTICES.txt"), notices(thirdParty));
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest(), null, 2)}\n`);
  await writeCommand(folder);
}

export function packRuntime(): void {
  const packed = runQuietly("npm", ["pack", `./${folder}`, "--pack-destination=dist", "--json", "--dry-run=false"]);
  renameSync(join("dist", JSON.parse(packed)[0].filename), "dist/gatehouse-runtime.tgz");
}

function manifest() {
  const { version, license, engines } = readManifest(".");
  return {
    name: "gatehouse",
    version,
    description: "The Gatehouse SDK and CLI: policy enforcement, approvals and auditing for an AI agent's tool calls.",
    private: true,
    license,
    type: "module",
    engines,
    bin: { gatehouse: "cli.js" },
    exports: {
      ".": { types: "./types/lib/runtime/index.d.ts", default: "./index.js" },
      "./package.json": "./package.json",
    },
  };
}

/** Packages load their WebAssembly from beside their code, which is now here. */
function copyWebAssembly(files: string[]): void {
  for (const source of new Set(files.map(dirname))) {
    const modules = readdirSync(source).filter((name) => name.endsWith(".wasm"));
    for (const name of modules) copyFileSync(join(source, name), join(folder, name));
  }
}

function notices(files: string[]): string {
  const packages = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const sections = [...packages].sort().map((source) => {
    const { name, version, license } = readManifest(source);
    const texts = readdirSync(source)
      .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
      .map((file) => readFileSync(join(source, file), "utf8").trim());
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return `${["This package includes the following software.", ...sections].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
