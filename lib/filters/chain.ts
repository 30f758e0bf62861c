import { contextOf, type FilterHit } from "./hit";
import { maskForLog } from "./mask";
import { isSteeringFilter, PERSONAL_FILTERS, SECRET_FILTERS } from "./names";
import { credentialFinder, keywordSearch, patternSearch } from "./own-filters";
import { redact } from "./redact";
import { remembering } from "./remembering";
import { activeFilters, compileExcuses, type Direction, type FilterRule } from "./rules";
import { byPlace, createScanner, type Find } from "./scan";
import type { ChainSettings } from "./settings";
import { type Path, walk } from "./walk";

export interface FilterResult<T = unknown> {
  /** The value itself when nothing had to change, and undefined when it is blocked. */
  value: T;
  hits: FilterHit[];
  /** Why the content is withheld, as a sentence that a model can act on. */
  blocked?: string;
  /** The content seems to steer the model, so the task's later sensitive calls need approval. */
  flagged: boolean;
}

export interface ChainOptions {
  /** The tool's name, for exemptions and exceptions. */
  tool?: string;
  /** The values of credentials that the tool holds. They are always scrubbed. */
  knownSecrets?: readonly string[];
}

/** Every find is acted on, but a table of 10,000 emails is not 10,000 hits to review. */
const MAX_HITS_PER_FILTER = 20;
const SCRUB: FilterRule = { action: "redact", mode: "enforce" };

export function compileChain(direction: Direction, settings: ChainSettings = {}) {
  const rules = activeFilters(direction, settings);
  const running = <T>(own: Record<string, T> = {}) => Object.entries(own).filter(([name]) => rules.has(name));
  const scan = createScanner(
    [...rules.keys()],
    [
      ...running(settings.keywords).map(([name, words]) => keywordSearch(name, words)),
      ...running(settings.patterns).map(([name, source]) => patternSearch(name, source)),
    ],
  );
  const scanKey = remembering((key) => scan(key, ""));
  const idle = [...SECRET_FILTERS, ...PERSONAL_FILTERS].filter((name) => !rules.has(name));
  const scanIdle = idle.length ? createScanner(idle) : () => [];
  const isExcused = compileExcuses(settings);

  return (value: unknown, { tool, knownSecrets }: ChainOptions): FilterResult => {
    const findCredentials = knownSecrets?.length ? credentialFinder(knownSecrets) : undefined;
    const result: FilterResult = { value, hits: [], flagged: false };
    let counts: Map<string, number> | undefined;

    function apply(text: string, scanned: readonly Find[], label: string, path: Path) {
      const credentials = findCredentials?.(text);
      const finds = credentials?.length ? [...credentials, ...scanned].sort(byPlace) : scanned;
      if (!finds.length) return text;
      counts ??= new Map();
      const redacted: Find[] = [];
      const reached = new Map<string, number>();
      let sensitive: Find[] | undefined;
      for (const find of finds) {
        const { filter } = find;
        const rule = rules.get(filter) ?? SCRUB;
        if (find.end <= (reached.get(filter) ?? 0) || (rule !== SCRUB && isExcused(find, text, path, tool))) continue;
        reached.set(filter, find.end);
        const count = counts.get(filter) ?? 0;
        if (count < MAX_HITS_PER_FILTER) {
          counts.set(filter, count + 1);
          sensitive ??= [...finds.filter((other) => !isSteeringFilter(other.filter)), ...scanIdle(text, label)].sort(
            byPlace,
          );
          const place = path.map((name) => (typeof name === "string" ? maskForLog(name).value : name)).join(".");
          result.hits.push({ filter, ...rule, path: place, context: contextOf(text, find, sensitive) });
          if (rule.mode === "enforce" && rule.action === "block")
            result.blocked ??= blockReason(direction, filter, place);
        }
        if (rule.mode !== "enforce") continue;
        if (isSteeringFilter(filter)) result.flagged = true;
        if (rule.action !== "flag") redacted.push(find);
      }
      return redacted.length ? redact(text, redacted) : text;
    }

    const filtered = walk(value, {
      text: (text, label, path) => apply(text, scan(text, label), label, path),
      key: (key, path) => apply(key, scanKey(key), "", path),
      unreadable(error) {
        throw error;
      },
    });
    result.value = result.blocked ? undefined : filtered;
    return result;
  };
}

function blockReason(direction: Direction, filter: string, path: string) {
  const found = `the ${filter} filter found something that the policy blocks${path ? ` in ${path}` : ""}`;
  return direction === "in"
    ? `The result was withheld: ${found}.`
    : `Nothing was sent: ${found}. Leave it out and try again.`;
}
