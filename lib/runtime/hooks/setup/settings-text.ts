// Its default entry loads its parts in a way that can't be bundled.
import { applyEdits, type JSONPath, modify, type ParseError, parse } from "jsonc-parser/lib/esm/main.js";
import { isObject, type JsonObject } from "@/lib/policy/json";

function read(text: string): JsonObject {
  const errors: ParseError[] = [];
  const settings = parse(text, errors, { allowTrailingComma: true });
  if (errors[0]) throw new Error(`it is not valid JSON, at line ${text.slice(0, errors[0].offset).split("\n").length}`);
  if (!isObject(settings)) throw new Error("it does not hold a JSON object");
  return settings;
}

function listOf(text: string, event: string): unknown[] {
  const { hooks = {} } = read(text);
  const list = isObject(hooks) ? (hooks[event] ?? []) : undefined;
  if (!Array.isArray(list)) throw new Error(`its hooks.${event} is not a list`);
  return list;
}

/** Where our hooks stand in an event's list: each a whole entry, or one of a group that the user has added to. */
function placesOfOurs(list: unknown[], isOurs: (hook: unknown) => boolean): number[][] {
  return list.flatMap((entry, index) => {
    const hooks = isObject(entry) && Array.isArray(entry.hooks) ? entry.hooks : [entry];
    const ours = hooks.flatMap((hook, inner) => (isOurs(hook) ? [[index, inner]] : []));
    return ours.length > 0 && ours.length === hooks.length ? [[index]] : ours;
  });
}

export interface Change {
  host: string;
  /** By event. An undefined entry only takes ours out. */
  entries: Record<string, object | undefined>;
  /** Top-level settings to add where they are absent. */
  defaults?: object;
}

/** A settings file's text with our hooks put in or taken out. Everything else stays, comments included. */
export function withHooks(original: string, { host, entries, defaults = {} }: Change): string {
  let text = original.trim() ? original : "{}\n";
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
  const set = (path: JSONPath, value: unknown) => {
    text = applyEdits(text, modify(text, path, value, { formattingOptions }));
  };
  const signature = ` hook ${host} --installed `;
  const isOurs = (hook: unknown) => isObject(hook) && String(hook.command).includes(signature);

  for (const [name, value] of Object.entries(defaults)) if (!Object.hasOwn(read(text), name)) set([name], value);
  for (const [event, entry] of Object.entries(entries)) {
    const list = listOf(text, event);
    const places = placesOfOurs(list, isOurs);
    if (places.length === 1 && JSON.stringify(list[places[0]?.[0] ?? 0]) === JSON.stringify(entry)) continue;
    for (const [index = 0, inner] of places.toReversed()) {
      set(inner === undefined ? ["hooks", event, index] : ["hooks", event, index, "hooks", inner], undefined);
    }
    if (entry) set(["hooks", event, -1], entry);
    else if (places.length > 0 && listOf(text, event).length === 0) set(["hooks", event], undefined);
    if (placesOfOurs(listOf(text, event), isOurs).length !== (entry ? 1 : 0)) throw new Error("it repeats a key");
  }
  return text;
}

/** Whether the settings switch every hook off. */
export function disablesHooks(text: string): boolean {
  const { disableAllHooks, hooksConfig } = read(text);
  return disableAllHooks === true || (isObject(hooksConfig) && hooksConfig.enabled === false);
}
