import { runScript } from "./checkout.js";

await runScript(process.argv[2], process.argv.slice(3));
