import { RE2JS } from "re2js";
import * as z from "zod";
import { BOUNDS } from "@/lib/policy/bounds";
import { count } from "@/lib/policy/refusal";
import { BUILT_IN_FILTERS, isSteeringFilter, RESERVED_NAMES } from "./names";

const filterName = z.string().regex(/^[a-z][a-z0-9_]{0,39}$/, "Use up to 40 lower-case letters, digits and _.");
const text = z.string().min(1).max(1000);

const pattern = text.superRefine((source, context) => {
  try {
    const compiled = RE2JS.compile(source);
    if (compiled.programSize() > BOUNDS.searchSteps)
      context.addIssue(
        `It is over ${count(BOUNDS.searchSteps)} steps with its repeats written out. Use + for a long repeat.`,
      );
    else if (compiled.test("")) context.addIssue("This pattern matches empty text, so it would match anything.");
  } catch (error) {
    context.addIssue(`Not a linear-time (RE2) pattern: ${error instanceof Error ? error.message : error}`);
  }
});

const exemption = z.strictObject({
  tool: text.describe("The tool's exact name."),
  argument: text.describe("The path of an argument (under `in`, of a result's field), with all that is beneath it."),
  filters: z
    .array(filterName)
    .min(1)
    .optional()
    .describe("The filters that skip it. When absent: all but secret, private_key, injection and hidden_text."),
});

const exception = z
  .strictObject({
    filter: filterName.describe("The filter that raised the false alarm."),
    value: text.optional().describe("The exact text that was found."),
    matches: pattern.optional().describe("A linear-time pattern that the whole of the found text matches."),
    after: text.optional().describe("Text that stands directly before what was found, such as `order no.`."),
    tool: text.optional().describe("Only for this tool."),
    path: text.optional().describe("Only at this path, such as `items.sku`."),
    note: text.optional().describe("Why this is a false alarm."),
  })
  .refine(
    ({ value, matches, after, tool, path }) => value ?? matches ?? after ?? tool ?? path,
    "An exception needs value, matches, after, tool or path. To switch a filter off, use modes.",
  );

const chain = z.strictObject({
  mode: z
    .enum(["observe", "enforce"])
    .optional()
    .describe("enforce (the default) acts on hits; observe only records them. Secrets ignore this key: see modes."),
  modes: z
    .record(filterName, z.enum(["observe", "enforce", "off"]))
    .optional()
    .describe("The mode of single filters, such as { phone: observe }. The only way to relax secret or private_key."),
  redact: z.array(filterName).optional().describe("Filters whose finds are replaced by a marker."),
  block: z.array(filterName).optional().describe("Filters whose finds stop the whole call or result."),
  keywords: z
    .record(filterName, z.array(text.regex(/\S/, "A keyword can't be blank.")).min(1).max(1000))
    .optional()
    .describe("Your own filters, as name: [words], in any letter case. Redacted unless the name is under block."),
  patterns: z
    .record(filterName, pattern)
    .optional()
    .describe("Your own filters, as name: linear-time (RE2) pattern. Redacted unless the name is under block."),
  exempt: z.array(exemption).optional().describe("Arguments that filters skip, such as an email tool's recipient."),
  exceptions: z.array(exception).optional().describe("Known false alarms. All the keys of one entry must hold."),
});

export type ChainSettings = z.infer<typeof chain>;

function checkNames(direction: "in" | "out") {
  const builtIn: string[] = BUILT_IN_FILTERS.filter((name) => direction === "in" || !isSteeringFilter(name));
  return (settings: ChainSettings, context: z.RefinementCtx) => {
    const refuse = (path: PropertyKey[], message: string) => context.addIssue({ code: "custom", path, message });
    const known = [...builtIn];
    for (const key of ["keywords", "patterns"] as const) {
      for (const name of Object.keys(settings[key] ?? {})) {
        if (known.includes(name) || RESERVED_NAMES.includes(name))
          refuse([key, name], `"${name}" already names a filter.`);
        else known.push(name);
      }
    }
    const expectKnown = (name: string, ...path: PropertyKey[]) => {
      if (!known.includes(name)) refuse(path, `Unknown filter "${name}". Under ${direction}: ${known.join(", ")}.`);
    };
    for (const name of Object.keys(settings.modes ?? {})) expectKnown(name, "modes", name);
    for (const [index, name] of (settings.block ?? []).entries()) expectKnown(name, "block", index);
    for (const [index, name] of (settings.redact ?? []).entries()) {
      expectKnown(name, "redact", index);
      if (settings.block?.includes(name)) refuse(["redact", index], `"${name}" is under both redact and block.`);
      if (name === "injection") refuse(["redact", index], "Injected text has no clear end: flag it or block it.");
    }
    for (const [index, { filter }] of (settings.exceptions ?? []).entries()) {
      expectKnown(filter, "exceptions", index, "filter");
    }
    for (const [index, { filters = [] }] of (settings.exempt ?? []).entries()) {
      for (const [place, name] of filters.entries()) expectKnown(name, "exempt", index, "filters", place);
    }
  };
}

/** A policy's `filters` key. It has no defaults or transforms, so a checked document is its own parsed form. */
export const filterSettings = z
  .strictObject({
    in: chain.superRefine(checkNames("in")).optional().describe("Filters on what tools return."),
    out: chain.superRefine(checkNames("out")).optional().describe("Filters on tool arguments and final answers."),
  })
  .describe("Content filters. Secrets and private keys are redacted both ways unless modes says otherwise.");

export type FilterSettings = z.infer<typeof filterSettings>;
