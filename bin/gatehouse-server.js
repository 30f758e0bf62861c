#!/usr/bin/env node
// Runs before anything is installed or built, so it uses nothing but Node.
import { existsSync } from "node:fs";

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Gatehouse needs Node.js 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

// npm cannot pass kill -9 on, so watch for it to vanish.
if (["start", "dev", "npx"].includes(process.env.npm_lifecycle_event)) {
  const npm = process.ppid;
  setInterval(() => process.ppid !== npm && process.kill(process.pid, "SIGTERM"), 200).unref();
}

// An installed package comes built, and without the scripts.
const checkout = new URL("../scripts/launcher/checkout.js", import.meta.url);
if (existsSync(checkout)) {
  const { build } = await import(checkout.href);
  const withoutConsole = process.argv.includes("--dev") || process.argv.includes("--api-only");
  await build(withoutConsole ? ["server", "examples", "package"] : []);
}

await import("../dist/server/main.js");
