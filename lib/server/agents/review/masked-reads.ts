import type { AuditEvent } from "@/lib/ledger/event";
import type { PolicyDocument } from "@/lib/policy";
import { isObject, own } from "@/lib/policy/json";
import { builtInTool, namesIn } from "@/lib/policy/tools/built-in";

type Logged = Pick<AuditEvent, "masked" | "truncated"> & { tool: string };

/** An event lists no more masked paths than this, so a full list may have left some out. */
const FULL_LIST = 200;
const SITE = ["context.cwd", "context.workspace", "context.home"];
/** A marker is text of its own length and shape, so only a schema that asks for any text is blind to it. */
const READS_VALUE = /"(?:pattern|format|enum|const|minLength|maxLength|uniqueItems|\$ref|number|integer)"/;

/** Tells whether the policy would judge a value that the log holds masked or cut short. */
export function maskedReader(document: PolicyDocument | undefined): (call: Logged) => boolean {
  const known = new Map<string, string[]>();
  return ({ tool, masked = [], truncated = [] }) => {
    if (!document || masked.length + truncated.length === 0) return false;
    const read = known.get(tool) ?? pathsRead(document, tool).map(dotted);
    known.set(tool, read);
    if (masked.length >= FULL_LIST) return read.length > 0;
    // Cutting can drop whole arguments, which even a schema that only requires them would notice.
    if (truncated.includes("args") && own(document.tools, tool)) return true;
    return [...masked, ...truncated]
      .map(dotted)
      .some((lost) => read.some((path) => path.startsWith(lost) || lost.startsWith(path)));
  };
}

/** Without list positions, which conditions don't name, and with a last dot, so that a prefix is a whole key. */
function dotted(path: string): string {
  return `${path.replace(/\.\d+(?=\.|$)/g, "")}.`;
}

function pathsRead(document: PolicyDocument, name: string): string[] {
  const tool = own(document.tools, name);
  if (!tool) return [];
  const builtIn = builtInTool(name);
  const named = [...Object.keys({ ...builtIn?.kinds, ...tool.kinds }), ...namesIn(builtIn?.folder)];
  const conditions = [tool.require, ...(tool.rules ?? []).map(({ when }) => when)]
    .flatMap((all) => Object.entries(all ?? {}))
    .filter(([, condition]) => Object.keys(condition).some((key) => key !== "present" && key !== "if_absent"));
  const usesSite = named.length > 0 || conditions.some(([, { glob }]) => glob);
  return [
    ...[...named, ...conditions.map(([path]) => path)].map((path) => `args.${path}`),
    ...conditions.flatMap(([, { equals_context }]) => (equals_context ? [`context.${equals_context}`] : [])),
    ...(usesSite ? SITE : []),
    ...restrictedPaths(tool.input, "args"),
  ];
}

function restrictedPaths(schema: unknown, path: string): string[] {
  if (!isObject(schema)) return [];
  const { properties, items, ...rest } = schema;
  if (READS_VALUE.test(JSON.stringify({ ...rest, $defs: undefined, definitions: undefined, required: undefined })))
    return [path];
  const members = Object.entries(isObject(properties) ? properties : {});
  return [
    ...restrictedPaths(items, path),
    ...members.flatMap(([key, member]) => restrictedPaths(member, `${path}.${key}`)),
  ];
}
