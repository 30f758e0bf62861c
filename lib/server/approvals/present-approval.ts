import type { Approval } from "@/lib/contracts/approvals";
import { maskSecrets } from "@/lib/filters";
import { hiddenEffects } from "@/lib/policy/hidden-effects";
import { own } from "@/lib/policy/json";
import { kindsOf } from "@/lib/policy/tools/built-in";
import type { PersonPrincipal } from "@/lib/server/access/principal";
import type { Services } from "@/lib/server/services";
import {
  answersOf,
  askedEvent,
  digestOf,
  effectiveRequest,
  isOpen,
  type Row,
  type SealedCall,
  statusOf,
} from "./approval-record";
import { whyCannotAnswer, whyCannotApprove } from "./requirements";
import { inBrief, type ShownArguments, shownArguments } from "./seal-call";

interface Sources {
  /** Without it, an open request's arguments are given in brief. */
  call?: SealedCall;
  isBrief?: boolean;
  /** The status of each reported result, by approval. */
  results?: Map<string, string>;
}

export async function presentApproval(
  services: Services,
  person: PersonPrincipal,
  row: Row,
  sources: Sources,
): Promise<Approval> {
  const asked = askedEvent(row);
  const status = statusOf(row);
  const policy = (await services.policies.in(row.environment)).agents.get(row.agent)?.policy;
  const openCall = sources.call && isOpen(status) ? effectiveRequest(sources.call) : undefined;
  return {
    id: row.id,
    status,
    tier: row.tier as Approval["tier"],
    agent: row.agent,
    environment: row.environment,
    version: row.version,
    request_id: row.requestId,
    tool: asked.tool ?? "",
    ...argumentsOf(services, row, sources),
    hidden_effects: (openCall && hiddenEffects(policy, openCall, maskSecrets)) ?? [],
    kinds: kindsOf(row.tool, own(policy?.document.tools, row.tool)),
    digest: digestOf(row),
    context: asked.context ?? {},
    rule: asked.rule ?? null,
    reason: asked.reason ?? "",
    agent_reason: asked.agent_reason ?? null,
    user: asked.user ?? null,
    tenant: asked.tenant ?? null,
    groups: row.groups,
    tenant_groups: row.tenantGroups,
    escalated_to: row.escalatedTo,
    quorum: row.quorum,
    passkey: row.passkey,
    cannot_answer: (status === "pending" && whyCannotAnswer(person, row)) || null,
    cannot_approve: (status === "pending" && (whyCannotAnswer(person, row) ?? whyCannotApprove(person, row))) || null,
    agent_waiting: status === "pending" && row.waitingUntil !== null && row.waitingUntil > new Date(),
    answers: answersOf(row),
    created_at: row.createdAt.toISOString(),
    expires_at: row.expiresAt.toISOString(),
    decided_by: row.decidedBy,
    decided_at: row.decidedAt?.toISOString() ?? null,
    justification: row.justification,
    retry_allowed: row.retryAllowed,
    closed_because: row.closedBecause,
    execution: executionOf(row, sources.results?.get(row.id)),
  };
}

function argumentsOf({ vault }: Services, row: Row, { call, isBrief }: Sources): ShownArguments {
  if (row.sealedBrief && isOpen(statusOf(row))) {
    return call ? shownArguments(call) : JSON.parse(vault.open(row.id, row.sealedBrief));
  }
  const asked = askedEvent(row);
  const edit = row.loggedEdit ? JSON.parse(row.loggedEdit) : undefined;
  const args_cut = [asked, edit].some((event) => event?.truncated?.includes("args"));
  const logged = { args: asked.args, edited_args: edit?.args, args_cut };
  return isBrief ? inBrief(logged) : logged;
}

function executionOf(row: Row, result: string | undefined): Approval["execution"] {
  if (row.decision !== "approve") return null;
  const status = statusOf(row);
  if (status === "approved") return "not_yet";
  if (status !== "used") return "never_ran";
  if (result === undefined) return "started";
  return result === "ok" || result === "withheld" ? "ran" : "failed";
}

/** Only the runtime knows whether the tool ran, and says so in a `result` event. */
export async function resultsOf({ sql }: Services, rows: Row[]): Promise<Map<string, string>> {
  const used = rows.filter((row) => row.status === "used");
  if (used.length === 0) return new Map();
  const results = await sql<{ id: string; body: string }>(
    `SELECT used.id, events.body FROM unnest($1::text[], $2::text[], $3::text[], $4::text[]) AS used (id, request_id, agent, environment)
     JOIN events USING (request_id, agent, environment)
     WHERE events.type = 'result' AND strpos(events.body, '"approval_id":"' || used.id) > 0`,
    (["id", "requestId", "agent", "environment"] as const).map((field) => used.map((row) => row[field])),
  );
  return new Map(results.map(({ id, body }) => [id, JSON.parse(body).status ?? "ok"]));
}
