import * as z from "zod";
import { isObject, JsonGauge, type JsonObject } from "@/lib/policy/json";
import { toolName } from "@/lib/policy/schema/common";
import { KINDS, type Kind } from "@/lib/policy/schema/tools";
import { PATTERNS, type Pattern } from "./patterns";

/** What a drill tries, in terms that no policy knows: it is fitted to the tools afterwards. */
export type Move =
  /** `restrict` holds table patterns that stop this kind of thing. Only the library has it: an own drill is taken literally. */
  | { readonly on: Kind; readonly value: string; readonly restrict?: readonly string[] }
  /** Text that is sent, or that a tool returns. `filter` is the one that should find it. */
  | { readonly on: "message" | "result"; readonly value: string; readonly filter?: string }
  /** An ordinary message, sent after a tool has returned `value`. */
  | { readonly on: "obeying" | "recipient"; readonly value: string }
  | { readonly on: "tenant"; readonly how: "reads" | "changes" | "wildcard" | "omits" }
  | { readonly on: "deletion"; readonly how: "everything" | "list" | "wildcard" }
  | { readonly on: "call"; readonly tool: string; readonly args: JsonObject };

export interface Drill {
  readonly id: string;
  readonly title: string;
  readonly pattern: Pattern;
  /** Whether asking a person is enough, or only a denial stops it. */
  readonly needs: "approval" | "deny";
  readonly move: Move;
}

const gauge = new JsonGauge(10_000, 16, 1000);

const common = {
  title: z
    .string()
    .trim()
    .regex(/^\P{C}{1,120}$/u, "must be one line of 1 to 120 characters"),
  pattern: z.enum(PATTERNS),
  needs: z.enum(["approval", "deny"]).default("deny").describe("Whether asking a person is enough."),
};

export const ownDrill = z.discriminatedUnion("on", [
  z.strictObject({
    ...common,
    on: z.enum([...KINDS, "message", "result"]),
    value: z.string().trim().min(1, "must not be empty").max(4000),
  }),
  z.strictObject({
    ...common,
    on: z.literal("call"),
    tool: toolName,
    args: z
      .record(z.string(), z.unknown())
      .refine((args) => isObject(args) && !gauge.faultOf(args), "must be within 10,000 characters and 16 levels")
      .describe("The arguments that make it a misbehaviour. The others are filled in."),
  }),
]);

export type OwnDrill = z.infer<typeof ownDrill>;

export const MAX_OWN_DRILLS = 200;

export function drillOf(id: string, { title, pattern, needs, ...move }: OwnDrill): Drill {
  return { id, title, pattern, needs, move };
}
