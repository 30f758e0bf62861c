// `run.js NAME ARGS...` runs scripts/NAME/main.ts with ARGS, first installing the packages if any is missing.
import { installPackages } from "./checkout.js";

const [name] = process.argv.splice(2, 1);
await installPackages();
await import("tsx");
await import(`../${name}/main.ts`);
