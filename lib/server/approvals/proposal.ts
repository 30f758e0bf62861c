import { maskSecrets } from "@/lib/filters";
import { BOUNDS } from "@/lib/policy";
import { isObject, JsonGauge } from "@/lib/policy/json";
import type { PersonPrincipal } from "@/lib/server/access/principal";
import type { NewEvent } from "@/lib/server/audit/audit-log";
import { judgeCall } from "@/lib/server/decisions/judge-call";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Services } from "@/lib/server/services";
import {
  answersOf,
  digestOf,
  effectiveRequest,
  type Row,
  type SealedCall,
  statusOf,
  superseded,
  unseal,
} from "./approval-record";
import { callDigest, whyUnbindable } from "./call-digest";
import { findVisible } from "./read-approvals";
import { judgeAgain } from "./reconsider";
import { inWords, requirementsOf, whyCannotAnswer, whyCannotApprove } from "./requirements";
import { restoreSecrets } from "./restore-secrets";

/** A request that this person may answer, checked against the live policy. */
export interface Answerable {
  row: Row;
  call: SealedCall;
}

export async function readAnswerable(services: Services, person: PersonPrincipal, id: string): Promise<Answerable> {
  const stored = await findVisible(services, person, id);
  const call = unseal(services, stored);
  if (!call || statusOf(stored) !== "pending") throw tooLate(stored);
  const row = await judgeAgain(services, stored, call);
  if (statusOf(row) !== "pending") throw tooLate(row);
  if (digestOf(row) !== digestOf(stored)) throw changedMeanwhile(row);
  refuseFor(whyCannotAnswer(person, row));
  return { row, call };
}

/** What a person means to approve. */
export interface Proposal {
  /** The request as their edit, if any, would leave it. */
  row: Row;
  edit?: { call: SealedCall; event: NewEvent };
}

export async function propose(
  services: Services,
  person: PersonPrincipal,
  answerable: Answerable,
  { args, digest }: { args?: unknown; digest?: string },
): Promise<Proposal> {
  const { row } = answerable;
  if ((digest ?? row.callDigest) !== digestOf(row)) throw changedMeanwhile(row);
  const proposal = args === undefined ? { row } : await withEdit(services, answerable, args);
  refuseFor(whyCannotAnswer(person, proposal.row));
  const fault = whyCannotApprove(person, proposal.row);
  const isRepeat = answersOf(proposal.row).some((answer) => answer.by === person.email && !answer.superseded);
  if (fault) throw new Problem(isRepeat ? "conflict" : "forbidden", fault);
  return proposal;
}

const gauge = new JsonGauge(BOUNDS.argumentCharacters, BOUNDS.argumentDepth, BOUNDS.argumentValues);

async function withEdit(services: Services, { row, call }: Answerable, args: unknown): Promise<Proposal> {
  if (!isObject(args)) throw new Problem("unprocessable", "The edited arguments must be an object.");
  const excess = gauge.faultOf(args);
  if (excess) throw new Problem("unprocessable", `The edited arguments hold ${excess}.`);

  const editedArgs = restoreSecrets(effectiveRequest(call).args ?? {}, args);
  const judged = await judgeCall(services, row.environment, { ...call.request, args: editedArgs });
  const { outcome, reason } = judged.decision;
  const fault = outcome === "deny" ? `The edited call would be denied. ${reason}` : whyUnbindable(judged);
  if (fault) throw new Problem("unprocessable", maskSecrets(fault).value);

  const digest = callDigest(judged);
  if (digest === digestOf(row)) return { row };
  const isUndone = digest === row.callDigest;
  return {
    row: { ...row, ...requirementsOf(judged, row), editedDigest: isUndone ? null : digest, answers: superseded(row) },
    edit: { call: { request: call.request, editedArgs: isUndone ? undefined : editedArgs }, event: judged.event },
  };
}

function refuseFor(reason: string | undefined): void {
  if (reason) throw new Problem("forbidden", reason);
}

export function changedMeanwhile(row: Row): Problem {
  const edit = answersOf(row).findLast((answer) => answer.edited);
  const what = edit ? `${edit.by} edited this call on ${inWords(edit.at)}.` : "This is not the call that you read.";
  return new Problem("conflict", `${what} Read it again before you answer.`);
}

/** Says who decided what, and when. */
export function tooLate(row: Row): Problem {
  const status = statusOf(row);
  const ending = {
    expired: `The request expired on ${inWords(row.expiresAt)}.`,
    withdrawn: `${row.agent} withdrew the request on ${inWords(row.closedAt ?? new Date())}.`,
    void: `The request became void on ${inWords(row.closedAt ?? new Date())}. ${row.closedBecause}`,
  }[status as string];
  const verb = row.decision === "approve" ? "approved" : "rejected";
  const decided = row.decidedAt && `${row.decidedBy} already ${verb} this call on ${inWords(row.decidedAt)}.`;
  return new Problem("conflict", [decided, ending].filter(Boolean).join(" "));
}
