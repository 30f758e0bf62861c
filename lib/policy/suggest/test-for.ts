import type { Call, Tier } from "@/lib/policy/decision";
import { isObject } from "@/lib/policy/json";
import type { PolicyTest } from "@/lib/policy/schema/tests";

const NAMED_CHARACTERS = 60;

const OUTCOME_WORDS: Record<Tier, string> = {
  low: "is allowed",
  medium: "needs approval",
  high: "needs a justification",
  deny: "is denied",
};

/** A test that holds the policy to this tier for this call. */
export function testFor({ tool, args, context }: Call, tier: Tier, name?: string): PolicyTest {
  const given = isObject(args) ? args : {};
  const telling = Object.values(given).find((value) => typeof value === "string" && /^.+$/.test(value));
  const detail =
    typeof telling === "string"
      ? ` (${[...telling.slice(0, 2 * NAMED_CHARACTERS)].slice(0, NAMED_CHARACTERS).join("")})`
      : "";
  return {
    name: name ?? `${tool}${detail} ${OUTCOME_WORDS[tier]}`,
    tool,
    ...(Object.keys(given).length > 0 && { args: given }),
    ...(context && Object.keys(context).length > 0 && { context }),
    expect: tier,
  };
}
