import { isObject, own } from "./json";
import type { PolicyDocument } from "./schema/document";

/** A commit tool with the values that must match. A prepare call and its commit give equal stages. */
export type Stage = readonly [commitTool: string, ...values: unknown[]];

function stageOf(commitTool: string, same: readonly string[] = [], args: unknown): Stage {
  // A list tells an absent argument from null.
  const given = (name: string) => (isObject(args) && own(args, name) !== undefined ? [args[name]] : []);
  return [commitTool, ...same.map(given)];
}

/** What a call must follow in its task, if its tool has `after`. */
export function stageNeeded(document: PolicyDocument, tool: string, args: unknown): Stage | undefined {
  const after = own(document.tools, tool)?.after;
  return after && stageOf(tool, after.same, args);
}

const commitsByDocument = new WeakMap<PolicyDocument, Map<string, [string, string[] | undefined][]>>();

/** The commits that a call prepares; undefined for most tools. */
export function stagesPrepared(document: PolicyDocument, tool: string, args: unknown): Stage[] | undefined {
  let commits = commitsByDocument.get(document);
  if (!commits) {
    commits = new Map();
    for (const [name, { after }] of Object.entries(document.tools ?? {})) {
      if (after) commits.set(after.tool, [...(commits.get(after.tool) ?? []), [name, after.same]]);
    }
    commitsByDocument.set(document, commits);
  }
  return commits.get(tool)?.map(([commitTool, same]) => stageOf(commitTool, same, args));
}
