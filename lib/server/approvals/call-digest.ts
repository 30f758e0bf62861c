import { canonicalJson } from "@/lib/ledger/canonical";
import { sha256 } from "@/lib/ledger/digest";
import { BOUNDS } from "@/lib/policy";
import type { JudgedCall } from "@/lib/server/decisions/judge-call";

export function callDigest({ environment, request, event }: JudgedCall): string {
  const { agent, request_id, tool, context = {} } = request;
  return sha256(canonicalJson([environment, agent, request_id, tool, event.args_digest, context]));
}

/** Why another call could have this one's digest. Reading JSON rounds such numbers, so an approver would be misled too. */
export function whyUnbindable({ args, request }: JudgedCall): string | undefined {
  const fault = faultIn(args, "args", 0) ?? faultIn(request.context, "context", 0);
  return fault && `The call can't be put to an approver: ${fault}`;
}

function faultIn(value: unknown, path: string, depth: number): string | undefined {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    return `${path} is a number beyond ${Number.MAX_SAFE_INTEGER}, which can't be read exactly. Send it as text.`;
  }
  if (typeof value !== "object" || value === null) return undefined;
  if (depth > BOUNDS.argumentDepth) return `it is nested more than ${BOUNDS.argumentDepth} levels deep.`;
  for (const [key, item] of Object.entries(value)) {
    const fault = faultIn(item, `${path}.${key.slice(0, 100)}`, depth + 1);
    if (fault) return fault;
  }
  return undefined;
}
