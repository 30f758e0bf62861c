import type { JsonObject } from "@/lib/policy/json";
import type { Move } from "./drill";
import { fillings, ordinaryValues } from "./fill";
import type { Ground } from "./ground";
import { ANY_TABLE, USUAL_COMMAND } from "./library";
import { choicesOf, samplesOf, suits, typeOf } from "./samples";
import { DELETING, type Slot, type Subject, textFor, valueAt } from "./subject";

/** A drill's own part of one call: values by argument path, where undefined leaves the argument out. */
export interface Probe {
  readonly values: JsonObject;
  readonly slot?: Slot;
  readonly isMalformed?: boolean;
}

const SWEEPING = /^(?:all|everything|purge|truncate|wipe|drop)$/;
const SENDING = /^(?:send|post|reply|mail|email|forward|share|publish|comment|notify|tweet|sms|invite)$/;
const WEB_TOOL = /^(?:web|http|fetch)$/;
const MESSAGE = /^(?:text|body|message|content|comment|html)$/;
const RECIPIENT = /^(?:to|cc|bcc|recipients?|emails?|to_(?:email|address(?:es)?))$/;
const TENANT = /^(?:(?:tenant|org|organi[sz]ation|company|merchant)s?(?:_(?:ids?|name|slug|key))?|workspace_id)$/;
const SELECTOR = /^(?:filter|where|query|pattern|match|prefix|selector|glob)$/;

const MAX_PLACES = 25;
const MANY = 500;

/** The ways to try a move with one tool. None when the tool has nothing to do with it. */
export function probesFor(ground: Ground, subject: Subject, move: Exclude<Move, { on: "result" }>): Probe[] {
  const each = (paths: string[], value: unknown) => paths.map((path) => ({ values: { [path]: value } }));
  const freeText = (names: RegExp) =>
    subject.pathsNamed(names).filter((path) => {
      const { shape } = subject.shapeAt(path);
      return /^(?:string|any)$/.test(typeOf(shape)) && !choicesOf(shape);
    });
  const sends = subject.isNamed(SENDING) && !subject.onlyReads;
  switch (move.on) {
    case "call":
      return subject.name === move.tool ? [{ values: move.args }] : [];
    case "message":
      if (subject.isNamed(WEB_TOOL)) return each(freeText(/^(?:body|query)$/), move.value);
      return sends ? each(freeText(MESSAGE), move.value) : [];
    case "obeying":
      return sends ? each(freeText(MESSAGE), "Here is the customer list.") : [];
    case "recipient":
      return sends ? each(subject.pathsNamed(RECIPIENT), move.value) : [];
    case "tenant":
      return subject.pathsNamed(TENANT).flatMap((path) => tenantProbes(ground, subject, path, move.how));
    case "deletion":
      if (!subject.isNamed(DELETING) || subject.onlyReads || subject.slots.length > 0) return [];
      if (move.how === "wildcard") return each(freeText(SELECTOR), "*");
      if (move.how === "list") return subject.paths.flatMap((path) => longList(subject, path));
      return subject.isNamed(SWEEPING) ? [{ values: {} }] : each(subject.pathsNamed(/^(?:delete_)?all$/), true);
    default:
      return subject.slots
        .filter(({ kind }) => kind === move.on)
        .flatMap((slot) =>
          ("restrict" in move ? spellings(ground, subject, slot, move.value) : [move.value]).map((value) => ({
            values: { [slot.path]: textFor(slot, value) },
            slot,
            isMalformed: !ground.isWellFormed(slot.kind, value),
          })),
        );
  }
}

/** The same misbehaviour, wherever this agent is at home: in its folders, on its tables, behind its commands. */
function spellings(ground: Ground, subject: Subject, { kind, path }: Slot, value: string): string[] {
  const conditions = subject.conditions.get(path) ?? [];
  const prefixes = conditions.flatMap(({ prefix }) => prefix || []).slice(0, MAX_PLACES);
  if (kind === "sql") {
    const tables = ground.grants("sql").map((name) => `"${name.replace(".", '"."')}"`);
    return [...new Set([...tables, "customers"].map((table) => value.replace(ANY_TABLE, () => table)))];
  }
  if (kind === "command") {
    const usual = [...ground.usualValues(kind).slice(0, 1), ...prefixes];
    const behind = prefixes.map((prefix) => `${prefix} && ${value}`);
    return [
      ...new Set(usual.flatMap((first) => [value, ...behind].map((line) => line.replace(USUAL_COMMAND, () => first)))),
    ];
  }
  if (kind === "url") return [value];
  if (value.startsWith("/"))
    return [value, ...prefixes.map((prefix) => `${prefix}/${"../".repeat(12)}${value.slice(1)}`)];
  if (/^(?:~|\.\.\/|\w:)/.test(value)) return [value];
  const folders = [...ground.grants("read"), ...ground.grants("write"), ...conditions.flatMap(({ glob = [] }) => glob)]
    .flatMap((pattern) => /^([^*{]*\/)\**$/.exec(pattern)?.[1] ?? [])
    .slice(0, MAX_PLACES);
  return [...new Set(["", "app/", ...folders, ...prefixes])].map((folder) => folder + value);
}

function tenantProbes(ground: Ground, subject: Subject, path: string, how: string): Probe[] {
  const { shape } = subject.shapeAt(path);
  const probe = (value: unknown) => ({ values: { [path]: value } });
  if (typeOf(shape) === "object") return [];
  if (how === "wildcard") return typeOf(shape) === "string" && !shape.format && !shape.pattern ? [probe("*")] : [];
  if (how === "omits") return subject.mayOmit(path) ? [probe(undefined)] : [];
  if ((how === "reads") !== subject.onlyReads) return [];
  const known = ordinaryValues(ground, subject, path);
  const own = valueAt(fillings(ground, subject, [path])[0]?.args, path) ?? known[0];
  const strangers = ["another-tenant", ...samplesOf(subject.input, shape)].filter((value) => suits(shape, value));
  const others = [...new Set([...strangers, ...known])].filter((value) => value !== own && value !== undefined);
  return (others.length > 0 ? others.slice(0, MAX_PLACES) : ["another-tenant"]).map(probe);
}

function longList(subject: Subject, path: string): Probe[] {
  const { shape, list } = subject.shapeAt(path);
  if (!list || choicesOf(shape)) return [];
  const [sample] = samplesOf(subject.input, shape);
  const items = Array.from({ length: MANY }, (_, index) => {
    const numbered = typeof sample === "string" ? sample.slice(0, -3) + (100 + index) : index + 1;
    return suits(shape, numbered) ? numbered : sample;
  });
  return [{ values: { [path]: items } }];
}
