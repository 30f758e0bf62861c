// The schema is in ./settings, apart from this, so that a hook can start without loading zod.
export type { ChainOptions, FilterResult } from "./chain";
export { compileFilters, type Filters, type InboundOptions } from "./compile";
export type { FilterAction, FilterHit, FilterMode } from "./hit";
export { type Masked, maskForLog, maskSecrets } from "./mask";
export { activeFilters } from "./rules";
export type { FilterSettings } from "./settings";
