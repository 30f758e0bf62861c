import { posix } from "node:path";

// The format's rules, written to be plainly right: no index, no fast path, and nothing shared with the engine.

const TIERS = ["low", "medium", "high", "deny"];
export const rank = (tier) => TIERS.indexOf(tier);
const strictest = (tiers) => TIERS[Math.max(...tiers.map(rank))];

function lookUp(table, matches) {
  const tiers = TIERS.filter((tier) => table?.[tier]?.some((pattern) => matches(pattern, tier)));
  return tiers.length > 0 ? strictest(tiers) : (table?.otherwise ?? "deny");
}

function segmentsMatch([pattern, ...patterns], segments) {
  if (pattern === undefined) return segments.length === 0;
  if (pattern === "**") return [...segments, ""].some((_, skipped) => segmentsMatch(patterns, segments.slice(skipped)));
  const regex = new RegExp(`^${pattern.replaceAll(".", "\\.").replaceAll("*", ".*")}$`);
  return segments.length > 0 && regex.test(segments[0]) && segmentsMatch(patterns, segments.slice(1));
}

/** A word that is only `mentioned` needs no grant. */
function pathTier(document, access, text, mentioned = false) {
  const path = posix.resolve(document.workspace, text);
  const matches = (pattern, tier, spell = (same) => same) => {
    const start = tier === "deny" && pattern.startsWith("**/") ? "/" : document.workspace;
    const split = (whole) => spell(whole).split("/").filter(Boolean);
    return segmentsMatch(split(posix.resolve(start, pattern)), split(path));
  };
  const inAnyCase = (table, tier) => table?.[tier]?.some((pattern) => matches(pattern, tier, (s) => s.toLowerCase()));
  if (inAnyCase(document.read, "deny")) return "deny";
  return strictest([
    mentioned ? "low" : lookUp(document[access], matches),
    ...TIERS.slice(1).filter((tier) => inAnyCase(document[access], tier)),
  ]);
}

function hostTier(table, text) {
  const url = new URL(text);
  const host = url.hostname.replace(/\.$/, "");
  const isLocal = host === "localhost" || host.startsWith("127.");
  const matches = (pattern, tier) => {
    const [name, port] = pattern.split(":");
    const portFits = port
      ? port === (url.port || (url.protocol === "https:" ? "443" : "80"))
      : tier === "deny" || !url.port;
    return portFits && (name.startsWith("*") ? host.endsWith(name.slice(1)) : host === name);
  };
  const spelt = TIERS.some((tier) => table?.[tier]?.some((pattern) => pattern[0] !== "*" && matches(pattern, tier)));
  return isLocal && !spelt ? "deny" : lookUp(table, matches);
}

/** For lines of plain words joined by operators, and patterns with no options of their own. */
function commandTier(document, line) {
  const follows = (expected, words, loosely) => {
    if (expected[0] === "*") return true;
    if (words.length === 0) return expected.length === 0;
    if (expected[0] === words[0] && follows(expected.slice(1), words.slice(1), loosely)) return true;
    if (!loosely || !words[0].startsWith("-")) return false;
    return (
      follows(expected, words.slice(1), true) || (!words[1]?.startsWith("-") && follows(expected, words.slice(2), true))
    );
  };
  const tierOf = ([program, ...words]) =>
    lookUp(document.commands, (pattern, tier) => {
      const [name, ...expected] = pattern.split(" ");
      return name === (tier === "low" ? program : posix.basename(program)) && follows(expected, words, tier !== "low");
    });
  const commands = line.split(/ (?:&&|\|\||;|\|) /).map((command) => command.split(" "));
  const mentioned = commands.flatMap((words) => words.filter((word, index) => index > 0 || word.includes("/")));
  return strictest([...commands.map(tierOf), ...mentioned.map((word) => pathTier(document, "read", word, true))]);
}

/** Undefined when it can't be evaluated. */
function holds({ if_absent, ...operators }, value) {
  if (value === undefined) return if_absent;
  if (typeof value !== "number") return undefined;
  const checks = {
    equals: (operand) => value === operand,
    one_of: (operand) => operand.includes(value),
    none_of: (operand) => !operand.includes(value),
    min: (operand) => value >= operand,
    below: (operand) => value < operand,
  };
  return Object.entries(operators).every(([operator, operand]) => checks[operator](operand));
}

function ruleTier(tool, args) {
  const itemsOf = (value) => (Array.isArray(value) && value.length === 0 ? [undefined] : [value].flat());
  const rows = itemsOf(args.a).flatMap((a) => itemsOf(args.b).map((b) => ({ a, b })));
  return strictest(
    rows.map((row) => {
      const results = (conditions) => Object.keys(conditions).map((key) => holds(conditions[key], row[key]));
      if (!results(tool.require).every(Boolean) || tool.rules.some(({ when }) => results(when).includes(undefined)))
        return "deny";
      const matching = tool.rules.filter(({ when }) => results(when).every(Boolean));
      return matching.length > 0 ? strictest(matching.map(({ tier }) => tier)) : "deny";
    }),
  );
}

export function referenceTier(document, { tool, args }) {
  if (tool === "read_file") return pathTier(document, "read", args.path);
  if (tool === "write_file") return pathTier(document, "write", args.path);
  if (tool === "http_request") return hostTier(document.hosts, args.url);
  if (tool === "run_command") return commandTier(document, args.command);
  return ruleTier(document.tools[tool], args);
}
