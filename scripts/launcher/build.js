import { build } from "./checkout.js";

await build(process.argv.slice(2));
