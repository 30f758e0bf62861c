import { installPackages } from "./checkout.js";

await installPackages();
await import("tsx");
await import("../test/main.ts");
