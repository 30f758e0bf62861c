import { BOUNDS } from "./bounds";
import { type Call, type Decision, decisionAt } from "./decision";
import type { Disk } from "./disk";
import { type Finding, Inquiry } from "./inquiry";
import { isObject, JsonGauge, type JsonObject, own } from "./json";
import { Layer } from "./layer";
import { judgeMention } from "./paths/judge";
import { type Place, parseFolder } from "./paths/place";
import { quote, Refusal } from "./refusal";
import { type DocumentPath, pathOfRule } from "./rule-path";
import type { PolicyDocument } from "./schema/document";
import { builtInTool } from "./tools/built-in";
import { type SchemaCheck, SchemaCompiler } from "./tools/json-schema";
import { isSensitive } from "./tools/sensitivity";
import { Targets } from "./tools/targets";
import { compileTool, type Tool } from "./tools/tool";

export interface DecideOptions {
  /** Lets the engine follow links, expand globs and ask about recursive searches. */
  readonly disk?: Disk | undefined;
}

export interface Inspection {
  readonly decision: Decision;
  /** Everything that was judged, in order. Judging stops at the first thing that can't be. */
  readonly findings: readonly Finding[];
}

const argumentGauge = new JsonGauge(BOUNDS.argumentCharacters, BOUNDS.argumentDepth, BOUNDS.argumentValues);
const NO_ARGUMENTS: JsonObject = Object.freeze({});

export class Policy {
  readonly agent: string;
  /** The policy's own tables, alone in a list as an Inquiry takes them. */
  readonly layers: readonly Layer[];
  private readonly workspace: Place | undefined;
  private readonly tools = new Map<string, Tool>();
  private readonly sensitivity = new Map<string, boolean>();
  private readonly outputChecks = new Map<string, SchemaCheck>();
  private readonly schemas = new SchemaCompiler();

  constructor(readonly document: PolicyDocument) {
    this.agent = document.agent;
    this.layers = [new Layer(document, "policy", "the policy")];
    this.workspace = document.workspace === undefined ? undefined : parseFolder(document.workspace);
  }

  /** Never throws: an error while deciding is a denial. */
  decide(call: Call, options?: DecideOptions): Decision {
    return this.decideUnder(this.layers, call, options?.disk, undefined);
  }

  /** The decision, with each thing that was judged on the way. */
  inspect(call: Call, options?: DecideOptions): Inspection {
    const findings: Finding[] = [];
    return { decision: this.decideUnder(this.layers, call, options?.disk, findings), findings };
  }

  /** Nothing is known of an unlisted tool, so it counts too. */
  isSensitive(name: string): boolean {
    const tool = own(this.document.tools, name);
    if (tool && !this.sensitivity.has(name)) this.sensitivity.set(name, isSensitive(name, tool, this.document));
    return this.sensitivity.get(name) ?? true;
  }

  /** Where a decision's `rule` stands in the document. Give the tool, as two tools may use one rule id. */
  pathOfRule(rule: string | undefined, tool?: string): DocumentPath | undefined {
    return rule === undefined ? undefined : pathOfRule(this.document, rule, tool);
  }

  /** Why a result doesn't fit the tool's `output` schema; undefined when it does, or there is none. */
  outputFault(tool: string, result: unknown): string | undefined {
    const schema = own(this.document.tools, tool)?.output;
    if (schema === undefined) return undefined;
    const check = this.outputChecks.get(tool) ?? this.schemas.compile(schema);
    this.outputChecks.set(tool, check);
    return check(result);
  }

  /** Compiles one tool now instead of at its first call; throws if it can't be. */
  toolNamed(name: string): Tool | undefined {
    let tool = this.tools.get(name);
    if (tool !== undefined) return tool;
    const document = own(this.document.tools, name);
    if (document === undefined) return undefined;
    tool = compileTool(name, document, this.schemas);
    this.tools.set(name, tool);
    return tool;
  }

  /** For `judge`, which adds the tables that tighten, so that a call is parsed once for all of them. */
  decideUnder(layers: readonly Layer[], call: Call, disk: Disk | undefined, findings: Finding[] | undefined): Decision {
    try {
      const args = argumentsOf(call);
      const tool = this.toolNamed(call.tool);
      if (tool === undefined) {
        throw new Refusal(`The tool ${quote(call.tool)} is not in the policy of ${this.agent}.`, "tools");
      }
      const inquiry = new Inquiry(layers, this.workspace, call.context ?? undefined, disk, findings);
      tool.judge(args, inquiry);
      return inquiry.decision as Decision;
    } catch (error) {
      const denial = denialFor(error);
      findings?.push({ kind: "tool", subject: typeof call?.tool === "string" ? call.tool : "", ...denial });
      return denial;
    }
  }

  /** For `tighten`: judges only what the call names, even if the policy doesn't list the tool or its arguments. */
  decideTargets(layers: readonly Layer[], call: Call, disk: Disk | undefined): Decision | undefined {
    if (layers.length === 0) return undefined;
    try {
      const args = argumentsOf(call);
      const inquiry = new Inquiry(layers, this.workspace, call.context ?? undefined, disk, undefined);
      const listed = this.toolNamed(call.tool);
      const builtIn = builtInTool(call.tool);
      (listed?.targets ?? new Targets({}, builtIn, () => true)).judge(args, inquiry);
      if (listed || builtIn)
        for (const argument of listed?.extraArguments(args) ?? []) mentionAll(inquiry, args[argument]);
      else mentionAll(inquiry, args);
      return inquiry.decision;
    } catch (error) {
      return denialFor(error);
    }
  }
}

/** For a document that was validated before, such as one from a signed bundle. A tool is compiled at its first call. */
export function compileVerified(document: PolicyDocument): Policy {
  return new Policy(document);
}

function argumentsOf(call: Call): JsonObject {
  if (!isObject(call) || typeof call.tool !== "string") throw new Refusal("A call needs a tool's name, as text.");
  if (call.context != null && !isObject(call.context)) throw new Refusal("A call's context must be an object.");
  const args = call.args === undefined ? NO_ARGUMENTS : call.args;
  if (!isObject(args)) throw new Refusal("A call's arguments must be an object.");
  const fault = argumentGauge.faultOf(args);
  if (fault) throw new Refusal(`The arguments hold ${fault}.`);
  return args;
}

/** Nobody has said what these arguments name, so each text might be a file that is written. */
function mentionAll(inquiry: Inquiry, value: unknown): void {
  if (typeof value === "string") judgeMention(inquiry, "write", value, inquiry.site.cwd);
  else if (typeof value === "object" && value) for (const member of Object.values(value)) mentionAll(inquiry, member);
}

export function denialFor(error: unknown): Decision {
  if (error instanceof Refusal) return decisionAt("deny", error.message, error.rule);
  const cause = error instanceof Error ? error.message : "unknown error";
  return decisionAt("deny", `The call could not be judged, so it is denied: ${quote(cause)}.`);
}
