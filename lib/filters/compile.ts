import { type ChainOptions, compileChain, type FilterResult } from "./chain";
import type { FilterHit } from "./hit";
import type { FilterSettings } from "./settings";
import { isLargerThan } from "./size";
import { trim, Untrimmable } from "./trim";
import { Unreadable } from "./values";

export interface InboundOptions extends ChainOptions {
  /** The only fields to keep, such as `items.sku`. */
  returns?: readonly string[];
  maxBytes?: number;
}

/** Neither function throws, and neither alters the value that it is given. */
export interface Filters {
  /** For tool arguments and final answers. */
  outbound<T>(value: T, options?: ChainOptions): FilterResult<T>;
  /** For what tools return. */
  inbound(value: unknown, options?: InboundOptions): FilterResult;
}

const blockHit = (filter: string, path: string, context: string): FilterHit => ({
  filter,
  action: "block",
  mode: "enforce",
  path,
  context,
});

function withhold(filter: string, cause: string): FilterResult {
  const blocked = `The content was withheld: ${cause}.`;
  return { value: undefined, hits: [blockHit(filter, "", cause)], blocked, flagged: false };
}

// Another error's message may quote the very content that could not be filtered.
const causeOf = (error: unknown) => (error instanceof Unreadable ? error.message : "a filter failed while reading it");

/** Each chain is compiled when it is first used. */
export function compileFilters(settings?: FilterSettings): Filters {
  let inward: ReturnType<typeof compileChain> | undefined;
  let outward: typeof inward;
  return {
    outbound<T>(value: T, options: ChainOptions = {}) {
      try {
        outward ??= compileChain("out", settings?.out);
        return outward(value, options) as FilterResult<T>;
      } catch (error) {
        return withhold("error", causeOf(error)) as FilterResult<T>;
      }
    },

    inbound(value, options = {}) {
      const { returns, maxBytes } = options;
      try {
        if (maxBytes !== undefined && isLargerThan(value, maxBytes)) {
          return withhold("size", `it is larger than the limit of ${maxBytes} bytes; ask for less at a time`);
        }
        const trimmed = returns && trim(value, returns);
        inward ??= compileChain("in", settings?.in);
        const result = inward(trimmed ? trimmed.value : value, options);
        for (const path of trimmed?.withheld.slice(0, 20) ?? [])
          result.hits.push(blockHit("returns", path, "not JSON"));
        return result;
      } catch (error) {
        return withhold(error instanceof Untrimmable ? "returns" : "error", causeOf(error));
      }
    },
  };
}
