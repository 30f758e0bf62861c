import { decisionAt } from "@/lib/policy/decision";
import type { Inquiry } from "@/lib/policy/inquiry";
import type { JsonObject } from "@/lib/policy/json";
import { quote, Refusal } from "@/lib/policy/refusal";
import type { ToolDocument } from "@/lib/policy/schema/tools";
import { sharing } from "@/lib/policy/sharing";
import { builtInTool, inputOf } from "./built-in";
import { argumentNames } from "./declared";
import type { SchemaCheck, SchemaCompiler } from "./json-schema";
import { RuleSet } from "./rules";
import { Targets } from "./targets";

const sharedTool = sharing<Tool>();
const sharedNames = sharing<ReadonlySet<string>>();
const sharedTargets = sharing<Targets>();

/** Throws if the tool can't be compiled. */
export function compileTool(name: string, document: ToolDocument, schemas: SchemaCompiler): Tool {
  return sharedTool(JSON.stringify([name, document]), () => new Tool(name, document, schemas));
}

export class Tool {
  readonly targets: Targets;
  /** Undefined for a built-in tool that takes any argument. */
  private readonly argumentNames: ReadonlySet<string> | undefined;
  private readonly acceptsExtra: boolean;
  private readonly checkInput: SchemaCheck | undefined;
  private readonly rules: RuleSet;

  constructor(
    private readonly name: string,
    document: ToolDocument,
    schemas: SchemaCompiler,
  ) {
    const builtIn = builtInTool(name);
    const declared = argumentNames(inputOf(name, document) ?? {});
    const names = sharedNames(JSON.stringify([...declared]), () => declared);
    this.argumentNames = !document.input && builtIn && builtIn.others === undefined ? undefined : names;
    this.acceptsExtra = document.extra_args === "allow";
    this.checkInput = document.input && schemas.compile(document.input);
    this.rules = new RuleSet(name, document);
    const makeTargets = () => new Targets(document, builtIn, (argument) => this.acceptsExtra || names.has(argument));
    const onlyKindsMatter = builtIn === undefined;
    this.targets = onlyKindsMatter ? sharedTargets(JSON.stringify(document.kinds ?? {}), makeTargets) : makeTargets();
  }

  judge(args: JsonObject, inquiry: Inquiry): void {
    const extra = this.extraArguments(args);
    if (extra && !this.acceptsExtra) {
      const reason = `${this.name} has no granted argument ${quote(extra[0] ?? "")}. Call it without that.`;
      throw new Refusal(reason, `tools.${this.name}.input`);
    }
    const fault = this.checkInput?.(extra ? without(args, extra) : args);
    if (fault) throw new Refusal(`The input doesn't fit ${this.name}: ${fault}.`, `tools.${this.name}.input`);
    const decision = this.rules.decide(args, inquiry);
    inquiry.add("tool", this.name, decision);
    if (!inquiry.isSettled) this.targets.judge(args, inquiry);
    if (extra) this.report(extra, inquiry);
  }

  extraArguments(args: JsonObject): string[] | undefined {
    if (this.argumentNames === undefined) return undefined;
    let extra: string[] | undefined;
    for (const key in args) {
      if (this.argumentNames.has(key) || args[key] === undefined) continue;
      extra ??= [];
      extra.push(key);
    }
    return extra;
  }

  private report(extra: string[], inquiry: Inquiry): void {
    const rule = `tools.${this.name}.extra_args`;
    for (const argument of extra) {
      inquiry.add("extra_argument", argument, decisionAt("low", `${quote(argument)} is accepted unchecked.`, rule));
    }
    const { decision } = inquiry;
    if (decision === undefined || decision.tier === "deny") return;
    const reason = `${decision.reason} Extra arguments were accepted unchecked: ${quote(extra.join(", "))}.`;
    inquiry.decision = { ...decision, reason };
  }
}

/** Accepted extras are kept from a schema that says `additionalProperties: false`. */
function without(args: JsonObject, keys: string[]): JsonObject {
  const dropped = new Set(keys);
  return Object.fromEntries(Object.entries(args).filter(([key]) => !dropped.has(key)));
}
