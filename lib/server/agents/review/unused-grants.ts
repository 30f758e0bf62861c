import type { Note } from "@/lib/contracts/reviews";
import { canonicalJson } from "@/lib/ledger/canonical";
import { DAY_MS } from "@/lib/ledger/months";
import { type DocumentPath, formatPath, type PolicyDocument } from "@/lib/policy";
import type { Candidate } from "@/lib/server/agents/accept-policy";
import { policyWork } from "@/lib/server/agents/policy-work";
import type { Services } from "@/lib/server/services";
import { maskedReader } from "./masked-reads";
import { type RecordedCall, type Scan, scanCalls } from "./recorded-calls";

const DAYS = 30;

interface Grant {
  path: DocumentPath;
  name: string;
  /** The same for the same grant in another version, wherever it stands there. */
  identity: string;
  /** Set on a rule, which is not worth naming when its whole tool is unused. */
  tool?: string;
}

/** Grants that the agent held 30 days ago, still holds, and has not used since. */
export async function unusedGrants(
  services: Services,
  scan: Omit<Scan, "days" | "visit">,
  { policy, written }: Candidate,
): Promise<Note[]> {
  const old = await services.db.agentVersion.findFirst({
    where: { agent: scan.agent, createdAt: { lte: new Date(Date.now() - DAYS * DAY_MS) } },
    orderBy: { version: "desc" },
    select: { document: true },
  });
  if (!old) return [];
  const held = new Set(grantsOf(JSON.parse(old.document)).map(({ identity }) => identity));
  const grants = grantsOf(policy.document).filter(({ identity }) => held.has(identity));
  const unused = new Map(grants.map((grant) => [formatPath(grant.path), grant]));
  const readsMasked = maskedReader(policy.document);
  const seen = new Set<string>();
  const isFirst = (...key: string[]) => seen.size < seen.add(key.join("\n")).size;

  function visit(call: RecordedCall): boolean {
    unused.delete(formatPath(["tools", call.tool]));
    // Nobody can tell which rule such a call met, so all of its tool's count as used.
    if (readsMasked(call) && isFirst(call.tool)) {
      for (const [key, { tool }] of unused) if (tool === call.tool) unused.delete(key);
    }
    for (const { rule } of policy.inspect(call).findings) {
      if (rule && isFirst(call.tool, rule)) unused.delete(formatPath(policy.pathOfRule(rule, call.tool) ?? []));
    }
    return unused.size === 0;
  }

  const { capped } = await scanCalls(services, { ...scan, days: DAYS, visit });
  if (capped) return [{ message: "The last 30 days hold too many calls to tell which grants are unused.", path: [] }];
  const named = [...unused.values()].filter(
    ({ tool }) => tool === undefined || !unused.has(formatPath(["tools", tool])),
  );
  const lines = await policyWork(
    services,
    "linesOf",
    written,
    named.map(({ path }) => path),
  );
  return named.map(({ name, path }, index) => ({
    message: `${name} has not been used in ${scan.environment} for ${DAYS} days.`,
    remedy: "Remove it if it is no longer needed.",
    path,
    line: lines[index],
  }));
}

function grantsOf(document: PolicyDocument): Grant[] {
  const grants: Grant[] = [];
  for (const [tool, { tier, rules = [] }] of Object.entries(document.tools ?? {})) {
    if ([tier ?? "deny", ...rules.map((rule) => rule.tier)].every((given) => given === "deny")) continue;
    grants.push({ path: ["tools", tool], name: `The tool ${tool}`, identity: tool });
    for (const [index, rule] of rules.entries()) {
      if (rule.tier === "deny") continue;
      const identity = `${tool} ${canonicalJson(rule)}`;
      grants.push({
        path: ["tools", tool, "rules", index],
        name: `Rule ${rule.id ?? index + 1} of ${tool}`,
        identity,
        tool,
      });
    }
  }
  for (const table of ["read", "write", "commands", "hosts"] as const) {
    for (const tier of ["low", "medium", "high"] as const) {
      for (const [index, pattern] of (document[table]?.[tier] ?? []).entries()) {
        grants.push({
          path: [table, tier, index],
          name: `"${pattern}" under ${table}`,
          identity: `${table} ${pattern}`,
        });
      }
    }
  }
  return grants;
}
