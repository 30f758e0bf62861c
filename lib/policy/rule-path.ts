import type { PolicyDocument } from "./schema/document";

/** Keys and list positions, from the top of a document. */
export type DocumentPath = readonly (string | number)[];

/** `tools.crm/refund.rules[2]` */
export function formatPath(path: DocumentPath): string {
  return path.map((key, index) => (typeof key === "number" ? `[${key}]` : index === 0 ? key : `.${key}`)).join("");
}

/** Undefined for a rule from outside the document, such as a guardrail. */
export function pathOfRule(document: PolicyDocument, rule: string, tool?: string): DocumentPath | undefined {
  for (const [name, { rules = [] }] of Object.entries(document.tools ?? {})) {
    const index = tool === undefined || tool === name ? rules.findIndex(({ id }) => id === rule) : -1;
    if (index >= 0) return ["tools", name, "rules", index];
  }
  const path = descend(document, `.${rule}`);
  return path.length > 0 ? path : undefined;
}

/** Keys may hold dots themselves, so the document says where each ends. Stops at the deepest part that exists. */
function descend(node: unknown, rest: string): DocumentPath {
  if (typeof node !== "object" || node === null) return [];
  if (Array.isArray(node)) {
    const [step, index] = /^\[(\d+)\]/.exec(rest) ?? [];
    return step ? [Number(index), ...descend(node[Number(index)], rest.slice(step.length))] : [];
  }
  const [match] = Object.entries(node)
    .filter(([key]) => rest.startsWith(`.${key}`) && /^(?:$|[.[])/.test(rest.slice(key.length + 1)))
    .sort(([a], [b]) => b.length - a.length);
  return match ? [match[0], ...descend(match[1], rest.slice(match[0].length + 1))] : [];
}
