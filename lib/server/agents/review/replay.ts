import type { Flip, Replay } from "@/lib/contracts/reviews";
import { DAY_MS } from "@/lib/ledger/months";
import {
  type Decision,
  decisionAt,
  type Guardrails,
  isObserving,
  isStricter,
  judge,
  OUTCOME_OF,
  type Policy,
  type PolicyDocument,
  type Tier,
} from "@/lib/policy";
import { sameValue } from "@/lib/policy/editing/rewrite";
import { own } from "@/lib/policy/json";
import type { Services } from "@/lib/server/services";
import { maskedReader } from "./masked-reads";
import { type RecordedCall, type Scan, scanCalls } from "./recorded-calls";

const DAYS = 7;
const MAX_GROUPS = 100;
const EXAMPLES = 3;
const EXAMPLES_SOUGHT_AMONG = 200;
const EXAMPLE_CHARACTERS = 300;
const NOT_PUBLISHED = decisionAt("deny", "No policy is published.");

interface Comparison {
  live: Policy | undefined;
  next: Policy;
  guardrails: Guardrails;
}

/**
 * Judges each recorded call under both policies. What was recorded is no baseline: the breaker, a limit or an older
 * version may have decided it, and this change does none of that.
 */
export async function replayCalls(
  services: Services,
  scan: Omit<Scan, "days" | "visit">,
  { live, next, guardrails }: Comparison,
): Promise<Replay> {
  const now = Date.now();
  // While both only observe, what they would decide is all that can differ.
  const facts = { guardrails, now: live && isObserving(live, now) && isObserving(next, now) ? undefined : now };
  const readers = [maskedReader(live?.document), maskedReader(next.document)];
  const unaffected = unaffectedTools(live?.document, next.document);
  const flips = new Map<string, Flip>();
  const counts = { calls: 0, unreplayable: 0, wider: 0, narrower: 0 };
  const approvals = { before: 0, after: 0 };
  let oldest: string | undefined;

  function countApprovals(before: Tier, after: Tier) {
    if (OUTCOME_OF[before] === "approval") approvals.before++;
    if (OUTCOME_OF[after] === "approval") approvals.after++;
  }

  function visit(call: RecordedCall): undefined {
    counts.calls++;
    oldest = call.time;
    if (readers.some((readsMasked) => readsMasked(call))) {
      counts.unreplayable++;
      const recorded = call.approval_id ? "medium" : (call.observed?.tier ?? call.tier ?? "deny");
      countApprovals(recorded, recorded);
      return;
    }
    const after = judge(next, call, facts);
    const before = !live ? NOT_PUBLISHED : unaffected.has(call.tool) ? after : judge(live, call, facts);
    countApprovals(before.tier, (after.observed ?? after).tier);
    if (before.tier === after.tier) return;
    counts[isStricter(after.tier, before.tier) ? "narrower" : "wider"]++;
    addFlip(flips, call, before.tier, after);
  }

  const { capped } = await scanCalls(services, { ...scan, days: DAYS, visit });
  const span = oldest ? (now - Date.parse(oldest)) / DAY_MS : 1;
  const days = Math.min(capped ? Math.max(span, 1 / 24) : Math.max(span, 1), DAYS);
  const perDay = (count: number) => Number((count / days).toFixed(count / days < 10 ? 1 : 0));
  return {
    ...counts,
    capped,
    flips: [...flips.values()].sort((a, b) => b.count - a.count).slice(0, MAX_GROUPS),
    approvals_per_day: { before: perDay(approvals.before), after: perDay(approvals.after) },
  };
}

/** Tools whose calls both policies must judge alike, so that judging them once is enough. */
function unaffectedTools(live: PolicyDocument | undefined, next: PolicyDocument): Set<string> {
  const shared = ({ tools, tests, description, instructions, skills, ...rest }: PolicyDocument) => rest;
  if (!live || !sameValue(shared(live), shared(next))) return new Set();
  return new Set(
    Object.keys(next.tools ?? {}).filter((tool) => sameValue(own(live.tools, tool), own(next.tools, tool))),
  );
}

function addFlip(flips: Map<string, Flip>, call: RecordedCall, before: Tier, { tier: after, reason }: Decision): void {
  const { tool, request_id, time } = call;
  const key = `${before} ${after} ${tool}`;
  const flip = flips.get(key) ?? { tool, before, after, count: 0, examples: [] };
  flips.set(key, flip);
  if (++flip.count > EXAMPLES_SOUGHT_AMONG || flip.examples.length === EXAMPLES) return;
  const text = JSON.stringify(call.args ?? {});
  const args = text.length > EXAMPLE_CHARACTERS ? `${text.slice(0, EXAMPLE_CHARACTERS)}…` : text;
  if (flip.examples.some((example) => example.args === args)) return;
  flip.examples.push({ request_id, time: new Date(time).toISOString(), args, reason });
}
