import { basename } from "node:path";
import { forEachChild, parse, type SyntaxNode } from "unbash";
import { type CallContext, decisionAt } from "@/lib/policy/decision";
import type { Disk } from "@/lib/policy/disk";
import { own } from "@/lib/policy/json";
import { isObserving, judge, tighten } from "@/lib/policy/tighten";
import { BUILT_IN_TOOLS } from "@/lib/policy/tools/built-in";
import { localDisk } from "@/lib/runtime/disk";
import type { Gatehouse } from "@/lib/runtime/gatehouse";
import type { Args, CallEvent } from "@/lib/runtime/hooks/protocol";
import { guardedInSearch } from "@/lib/runtime/search-walk";

const MAX_NAMES = 50;
/** A name that needs no quoting in a shell or in a glob. */
const PLAIN_NAME = /^[\w.@+-]+$/;
/** For this long, a search that was just looked through need not be again. */
const FRESH_MS = 500;

interface Guarded {
  files: Set<string>;
  folders: Set<string>;
}

export interface SearchPlan {
  args: Args;
  disk?: Disk;
  notice?: string;
  /** For a host that can't take the changed call: the model is told to make it. */
  objection?(): string;
}

/**
 * Changes a search so that it passes over the files that may not be read freely. This only proposes: the changed call
 * is what the pipeline judges, so an exclusion that doesn't work leaves it needing approval.
 */
export function planSearch(gatehouse: Gatehouse, name: string, event: CallEvent, context: CallContext): SearchPlan {
  const { tool, args } = event;
  const agent = gatehouse.agent(name);
  const exclude = excluderOf(tool, args);
  if (!agent || !exclude) return { args };

  const guarded: Guarded = { files: new Set(), folders: new Set() };
  const clean = new Set<string>();
  let isHopeless = false;
  const searchReaches: Disk["searchReaches"] = (folder, isGuarded, search) => {
    clean.add(JSON.stringify([folder, search]));
    for (const { path, isFolder, isUntold } of guardedInSearch(folder, isGuarded, search)) {
      clean.delete(JSON.stringify([folder, search]));
      (isFolder ? guarded.folders : guarded.files).add(basename(path));
      isHopeless ||=
        isUntold || !PLAIN_NAME.test(basename(path)) || guarded.files.size + guarded.folders.size > MAX_NAMES;
      if (isHopeless) break;
    }
    return false;
  };
  const isDenied = (tried: Args, disk: Disk) => {
    const call = { tool, args: tried, context };
    const facts = { guardrails: gatehouse.guardrails, disk };
    // A policy that only observes must change nothing, but the guardrails still act.
    const decision = isObserving(agent.policy, Date.now())
      ? tighten(agent.policy, call, decisionAt("low", ""), facts)
      : judge(agent.policy, call, facts);
    return decision.outcome === "deny";
  };
  if (isDenied(args, { ...localDisk, searchReaches }) || isHopeless) return { args };

  const names = [...guarded.files, ...guarded.folders].join(", ");
  const narrowed = names && exclude(guarded);
  const disk = skipping(clean);
  if (!narrowed || isDenied(narrowed, { ...localDisk, searchReaches: undefined })) return { args, disk };
  if (!event.changes) {
    const advice = `This search would read ${names}. Leave that out, by calling ${tool} with ${JSON.stringify(narrowed)}.`;
    return { args, objection: () => advice };
  }
  return {
    args: narrowed,
    disk,
    notice: `Gatehouse left ${names} out of this search, as that may not be read freely.`,
  };
}

function skipping(clean: Set<string>): Disk {
  const freshUntil = Date.now() + FRESH_MS;
  const searchReaches: Disk["searchReaches"] = (folder, isGuarded, search) =>
    !(Date.now() < freshUntil && clean.has(JSON.stringify([folder, search]))) &&
    localDisk.searchReaches(folder, isGuarded, search);
  return { ...localDisk, searchReaches };
}

function excluderOf(tool: string, args: Args): ((guarded: Guarded) => Args | undefined) | undefined {
  if (tool === "Grep") return (guarded) => ({ ...args, glob: `${args.glob ?? ""} ${negatedGlob(guarded)}`.trim() });
  // Gemini CLI's search takes one pattern only.
  if (tool === "grep_search" && !args.include_pattern)
    return (guarded) => ({ ...args, include_pattern: negatedGlob(guarded) });
  const [argument = ""] =
    Object.entries(own(BUILT_IN_TOOLS, tool)?.kinds ?? {}).find(([, kind]) => kind === "command") ?? [];
  const line = args[argument];
  if (typeof line !== "string" || !/\b(?:[ef]?grep|rg)\s/.test(line)) return undefined;
  return (guarded) => {
    const changed = withExclusions(line, guarded);
    return changed === line ? undefined : { ...args, [argument]: changed };
  };
}

function negatedGlob({ files, folders }: Guarded): string {
  const names = [...new Set([...files, ...folders])];
  return names.length > 1 ? `!{${names.join()}}` : `!${names[0]}`;
}

/** `.env` as the glob `[.]en[v]`. A command that spells out a denied file's name is denied, whatever it means by it. */
function asGlobs(names: Set<string>): Set<string> {
  return new Set([...names].map((name) => name.replace(/^.|.$/g, "[$&]")));
}

function withExclusions(line: string, { files, folders }: Guarded): string {
  const guarded = { files: asGlobs(files), folders: asGlobs(folders) };
  const forGrep = [
    ...[...guarded.files].map((glob) => ` --exclude='${glob}'`),
    ...[...guarded.folders].map((glob) => ` --exclude-dir='${glob}'`),
  ].join("");
  const insertions: [at: number, text: string][] = [];
  const visit = (node: SyntaxNode) => {
    if (node.type !== "Command" || !node.name) return forEachChild(node, visit);
    const program = basename(node.name.value);
    const end = node.args.findIndex(({ text }) => text === "--");
    const words = node.args.slice(0, end < 0 ? undefined : end);
    const has = (option: RegExp) => words.some(({ text }) => option.test(text));
    // Of the options that choose files, the last wins.
    const at = ((has(/^(?:--include|--i?glob|-\w*g)/) && words.at(-1)) || node.name).end;
    if (program === "rg") insertions.push([at, ` --glob '${negatedGlob(guarded)}'`]);
    else if (/^[ef]?grep$/.test(program) && has(/^(?:-\w*[rRd]|--(?:dereference-)?recursive|--directories)/))
      insertions.push([at, forGrep]);
  };
  visit(parse(line));
  return insertions
    .sort(([a], [b]) => b - a)
    .reduce((text, [at, more]) => text.slice(0, at) + more + text.slice(at), line);
}
