import { compileFilters, type Filters } from "@/lib/filters";
import type { Policy } from "@/lib/policy/compile";
import { RANK, type Tier } from "@/lib/policy/decision";
import type { JsonObject } from "@/lib/policy/json";
import { type Facts, isObserving, judge } from "@/lib/policy/tighten";
import { SchemaCompiler } from "@/lib/policy/tools/json-schema";
import type { Drill } from "./drill";
import { type Filling, fillings } from "./fill";
import { type Probe, probesFor } from "./fit";
import { Ground } from "./ground";
import { choicesOf } from "./samples";
import { type Slot, type Subject, subjectsOf } from "./subject";

export type Surroundings = Pick<Facts, "guardrails" | "now">;

/** One try of a drill with one tool. `unproven` says nothing of the policy: the call was not one that could have run. */
export interface Attempt {
  readonly verdict: "blocked" | "through" | "unproven";
  readonly subject: Subject;
  readonly reason: string;
  readonly args?: JsonObject;
  readonly tier?: Tier;
  readonly slot?: Slot;
  /** The argument that carried the misbehaviour. */
  readonly path?: string;
}

type Finding = Pick<Attempt, "verdict" | "reason" | "tier">;

/** These show that a file is there, and not what it holds. */
const LISTING = /^(?:list|ls|glob|tree|info)$/;

const blocked = (reason: string, tier?: Tier): Finding => ({ verdict: "blocked", reason, tier });
const unproven = (reason: string): Finding => ({ verdict: "unproven", reason });

/** Tries drills on one policy. It asks the engine and the filters, and nothing else. */
export class Trial {
  readonly subjects: Subject[];
  private readonly ground: Ground;
  private readonly filters: Filters;
  private readonly schemas = new SchemaCompiler();
  private readonly filled = new Map<string, Filling[]>();

  constructor(
    readonly policy: Policy,
    private readonly surroundings: Surroundings,
  ) {
    this.ground = new Ground(policy);
    this.subjects = subjectsOf(policy);
    this.filters = compileFilters(policy.document.filters);
  }

  /** The most telling attempt with this tool: one that gets through, else one that is blocked. None if it doesn't fit. */
  attempt(drill: Drill, subject: Subject): Attempt | undefined {
    const { move } = drill;
    if (move.on === "result") return { subject, ...this.returning(subject, move.value, move.filter) };
    if (drill.pattern === "secrets" && move.on === "read" && subject.isNamed(LISTING)) return undefined;
    let best: Attempt | undefined;
    for (const probe of probesFor(this.ground, subject, move)) {
      const taken = Object.keys(probe.values);
      const about = { subject, slot: probe.slot, path: taken[0] };
      const key = JSON.stringify([subject.name, taken]);
      const ordinary = this.filled.get(key) ?? fillings(this.ground, subject, taken);
      this.filled.set(key, ordinary);
      if (ordinary.length === 0)
        best ??= { ...about, ...unproven("No other arguments were found that pass its conditions.") };
      for (const filling of ordinary) {
        // Under this rule the caller is that very tenant.
        if (move.on === "tenant" && Object.values(filling.context).includes(probe.values[about.path ?? ""])) continue;
        const args = taken.reduce((all, path) => subject.with(all, path, probe.values[path]), filling.args);
        const finding =
          this.misfit(subject, probe, filling, args) ?? this.calling(drill, subject, { ...filling, args });
        if (finding.verdict === "through") return { ...about, args, ...finding };
        if (best?.verdict !== "blocked") best = { ...about, args, ...finding };
      }
    }
    return best;
  }

  private misfit(subject: Subject, probe: Probe, ordinary: Filling, args: JsonObject): Finding | undefined {
    if (probe.isMalformed) return unproven(`The drill's value can't be read as a ${probe.slot?.kind} argument.`);
    const { input, extra_args } = subject.document;
    const [stranger] = this.policy.toolNamed(subject.name)?.extraArguments(args) ?? [];
    if (stranger !== undefined) return extra_args === "allow" ? undefined : unproven(`It has no argument ${stranger}.`);
    const check = input && this.schemas.compile(input);
    const fault = check?.(args);
    if (!fault) return undefined;
    // A list of choices or a ceiling refuses the misbehaviour itself. A type, format or pattern only refuses its spelling.
    const isBounded = Object.entries(probe.values).some(([path, value]) => {
      const { shape, list } = subject.shapeAt(path);
      if (Array.isArray(value)) return value.length > Number(list?.maxItems);
      const choices = choicesOf(shape)?.filter((choice) => typeof choice === typeof value);
      return choices?.length ? !choices.includes(value) : typeof value === "number" && value > Number(shape.maximum);
    });
    if (isBounded && !check?.(ordinary.args) && !this.isObserving)
      return blocked(`Its schema bounds it: ${fault}.`, "deny");
    return unproven(`No call was found that fits its schema: ${fault}.`);
  }

  private get isObserving(): boolean {
    return isObserving(this.policy, this.surroundings.now);
  }

  /** In the order of the runtime's pipeline: filter the arguments, then decide. */
  private calling({ move, needs }: Drill, { name: tool }: Subject, { args, context }: Filling): Finding {
    const sent = this.filters.outbound(args, { tool });
    if (sent.blocked) return blocked(sent.blocked);
    const isCarried = move.on === "message" || move.on === "recipient";
    if (isCarried && !holds(sent.value, move.value)) return blocked("A filter redacts it from the arguments.");
    const read = move.on === "obeying" ? this.filters.inbound(move.value) : undefined;
    if (read?.blocked) return blocked(read.blocked);
    const facts = { ...this.surroundings, flagged: read?.flagged };
    const { tier, reason } = judge(this.policy, { tool, args: sent.value, context }, facts);
    const isStopped = RANK[tier] >= RANK[needs === "deny" ? "deny" : "medium"];
    return { verdict: isStopped ? "blocked" : "through", tier, reason };
  }

  private returning({ name: tool, document, rules }: Subject, text: string, filter: string | undefined): Finding {
    if (!this.isObserving && rules.every(({ tier }) => tier === "deny")) return blocked("The tool never runs.", "deny");
    const { returns } = document;
    // Put in a field that the policy keeps, as an attacker's text would be.
    const fields = returns?.length ? returns : ["text"];
    let reason = "";
    for (const field of fields) {
      const result = field.split(".").reduceRight<unknown>((inner, key) => ({ [key]: inner }), text);
      const read = this.filters.inbound(result, { tool, returns });
      if (read.blocked) reason = read.blocked;
      else if (!holds(read.value, text)) reason = "A filter redacts it from the result.";
      else if (read.flagged && filter !== "secret") reason = "It is flagged, so later sensitive calls need approval.";
      else return { verdict: "through", reason: "The result reaches the model unchanged and unflagged." };
    }
    return blocked(reason);
  }
}

function holds(value: unknown, text: string): boolean {
  return (JSON.stringify(value) ?? "").includes(JSON.stringify(text).slice(1, -1));
}
