import { isStricter, TIERS, type Tier } from "@/lib/policy/decision";
import { PATTERN_TABLES, type PatternTable, patternLogic } from "@/lib/policy/diff/pattern-logic";
import { own } from "@/lib/policy/json";
import { quote } from "@/lib/policy/refusal";
import { toolName } from "@/lib/policy/schema/common";
import type { PolicyDocument } from "@/lib/policy/schema/document";
import type { TableDocument } from "@/lib/policy/schema/tables";
import type { ToolDocument } from "@/lib/policy/schema/tools";
import { BUILT_IN_TOOLS } from "@/lib/policy/tools/built-in";
import { wildcard } from "@/lib/policy/wildcard";
import { EDITORS } from "./claude-rules";
import type { Gathered, ToolWish } from "./gathered";
import { suggestKinds } from "./kinds";

export function assemble(gathered: Gathered, agent: string): PolicyDocument {
  const { description, workspace, instructions, skills } = gathered;
  const tools = toolsOf(gathered);
  const [bash] = gathered.grants.filter(({ name }) => name === "Bash");
  // A command's files are judged under read, and Claude Code reads the workspace without a rule.
  if (bash && !gathered.patterns.some(({ table, tier }) => table === "read" && tier === "low")) {
    gathered.patterns.push({ table: "read", pattern: "**", tier: "low", remark: bash.remark });
  }
  return {
    agent,
    ...(description && { description }),
    ...(instructions.length > 0 && { instructions: instructions.join("\n") }),
    ...(skills.size > 0 && { skills: Object.fromEntries(skills) }),
    ...(workspace && { workspace }),
    ...(tools.size > 0 && { tools: Object.fromEntries(tools) }),
    ...Object.fromEntries(
      PATTERN_TABLES.map((name) => [name, tableFrom(gathered, name)] as const).filter(
        ([, table]) => Object.keys(table).length > 0,
      ),
    ),
  };
}

/** Claude Code writes a server's dots and spaces as `_`, and a glob may be written over that whole name. */
function matcherOf(pattern: string): (tool: string) => boolean {
  const flat = (name: string) =>
    (name.includes("/") ? `mcp__${name.replace("/", "__")}` : name).replace(/[^\w*-]/g, "_");
  const matches = wildcard(flat(pattern).toLowerCase());
  return (tool) => matches(flat(tool).toLowerCase());
}

function toolsOf(gathered: Gathered): Map<string, ToolDocument> {
  const granted = new Map<string, ToolWish>();
  const offered = gathered.onlyTools?.map(matcherOf);
  for (const wish of gathered.grants) {
    const { name, remark } = wish;
    const names = name.includes("*") ? [...gathered.listed.keys()].filter(wildcard(name)) : [name];
    if (names.length === 0)
      remark(`${quote(name)} is left out: a policy names each tool. Import that server's tool list with this file.`);
    for (const tool of names) {
      const known = granted.get(tool);
      if (!toolName.safeParse(tool).success || tool === "__proto__")
        remark(`${quote(tool)} is left out: it can't be a tool's name.`);
      else if (offered && !offered.some((matches) => matches(tool)))
        remark(`${tool} is left out: the agent's definition doesn't give it that tool.`);
      else if (!known || isStricter(known.tier, wish.tier)) granted.set(tool, wish);
    }
  }
  const limits = gathered.limits.map(({ name, tier }) => ({ tier, matches: matcherOf(name) }));
  const denied = gathered.limits.filter(
    ({ name, tier }) => tier === "deny" && name !== "__proto__" && toolName.safeParse(name).success,
  );
  const tools = new Map<string, ToolDocument>();
  for (const name of new Set([...granted.keys(), ...gathered.listed.keys(), ...denied.map(({ name }) => name)])) {
    let tier: Tier = granted.get(name)?.tier ?? "deny";
    for (const limit of limits) if (isStricter(limit.tier, tier) && limit.matches(name)) tier = limit.tier;
    tools.set(name, toolFrom(gathered, name, gathered.settled(tier), granted.get(name)));
  }
  return tools;
}

function toolFrom(gathered: Gathered, name: string, tier: Tier, wish: ToolWish | undefined): ToolDocument {
  const listed = gathered.listed.get(name);
  if (listed) {
    const { description, input, destructive } = listed;
    const kinds = suggestKinds(listed);
    return {
      ...(description && { description }),
      input,
      ...(Object.keys(kinds).length > 0 && { kinds }),
      ...(destructive && { sensitive: true }),
      tier,
    };
  }
  if (tier === "deny") return { tier };
  const builtIn = own(BUILT_IN_TOOLS, name);
  if (builtIn === undefined && name.includes("/")) return { tier, extra_args: "allow" };
  if (builtIn === undefined)
    wish?.remark(`${name} is not a built-in tool, so its arguments are refused until you give it an input schema.`);
  const [argument = "", kind] = Object.entries(builtIn?.kinds ?? {})[0] ?? [];
  if ((kind === "command" || kind === "argv") && gathered.lineLimits.length > 0) {
    return {
      rules: [
        { tier },
        ...gathered.lineLimits.map(({ matches, tier }) => ({
          when: { [argument]: { matches } },
          tier: gathered.settled(tier),
        })),
      ],
    };
  }
  // The editors share one table, so one that was given less than the others is held to its own paths.
  const paths = gathered.patterns.filter(({ table, tier }) => table === "write" && tier !== "deny");
  const glob = paths.filter(({ tools }) => tools?.includes(name)).map(({ pattern }) => pattern);
  const isGivenLess = EDITORS.includes(name) && tier === "low" && !glob.includes("**") && glob.length < paths.length;
  return isGivenLess ? { require: { [argument]: { glob: [...new Set(glob)] } }, tier } : { tier };
}

function tableFrom(gathered: Gathered, name: PatternTable): TableDocument {
  const { covers } = patternLogic(name);
  const closedLists = gathered.closedLists.filter(({ table }) => table === name);
  const lists = new Map(TIERS.map((tier) => [tier, new Set<string>()]));
  for (const { pattern, tier, remark } of gathered.patterns.filter(({ table }) => table === name)) {
    const isInAll = closedLists.every(
      ({ patterns }) => patterns.includes(pattern) || patterns.some((other) => covers(other, pattern)),
    );
    if (tier !== "deny" && !isInAll)
      remark(`${quote(pattern)} is not granted: another file's list under ${name} leaves it out.`);
    if (isInAll || tier !== "low") lists.get(isInAll ? gathered.settled(tier) : "deny")?.add(pattern);
  }
  const asks = gathered.asking.has(name) && closedLists.length === 0 && !gathered.neverAsks;
  return {
    ...Object.fromEntries([...lists].filter(([, list]) => list.size > 0).map(([tier, list]) => [tier, [...list]])),
    ...(asks && { otherwise: "medium" }),
  };
}
