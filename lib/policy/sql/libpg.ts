// Once bundled, a CommonJS package that is imported dynamically has no named exports. Through this module it does.
export { loadModule, parseSync } from "libpg-query";
