import type { Received } from "@/lib/contracts";
import type { ApprovalAnswer } from "@/lib/contracts/approvals";
import { justificationFault } from "@/lib/contracts/justification";
import { maskSecrets } from "@/lib/filters";
import { prepareForLog } from "@/lib/ledger/prepare";
import type { PersonPrincipal } from "@/lib/server/access/principal";
import { Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import type { Services } from "@/lib/server/services";
import {
  answersOf,
  approvalEvent,
  changeApproval,
  closeUnused,
  digestOf,
  LIGHT,
  OPEN_STATUSES,
  type Row,
  standingApprovals,
  statusOf,
  superseded,
  updateApproval,
} from "./approval-record";
import { signingOptions, verifySignature } from "./passkey-signatures";
import { presentApproval } from "./present-approval";
import { type Answerable, changedMeanwhile, propose, readAnswerable, tooLate } from "./proposal";
import { differ, whyCannotApprove } from "./requirements";
import { sealCall } from "./seal-call";
import { tellRequester } from "./tell-people";

type Answer = Received<"POST /api/v1/approvals/{id}/decision", "body"> & { inBulk?: true };

export const answerApproval: Handler<"POST /api/v1/approvals/{id}/decision"> = async (
  services,
  { person, params, body },
) => {
  const { row, call } = await answerOne(services, person, params.id, body);
  return presentApproval(services, person, row, { call });
};

export const answerSeveral: Handler<"POST /api/v1/approvals/decisions"> = async (services, { person, body }) => {
  const { ids, ...answer } = body;
  const answered: string[] = [];
  const refused: { id: string; reason: string }[] = [];
  for (const id of new Set(ids)) {
    try {
      await answerOne(services, person, id, { ...answer, inBulk: true });
      answered.push(id);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      refused.push({ id, reason: error.message });
    }
  }
  return { answered, refused };
};

export const previewAnswer: Handler<"POST /api/v1/approvals/{id}/preview"> = async (
  services,
  { person, params, body },
) => {
  const { row } = await propose(services, person, await readAnswerable(services, person, params.id), body);
  return {
    tier: row.tier as "medium" | "high",
    quorum: row.quorum,
    passkey_options: row.passkey ? { ...(await signingOptions(services, person, row)) } : null,
  };
};

async function answerOne(services: Services, person: PersonPrincipal, id: string, answer: Answer): Promise<Answerable> {
  const answerable = await readAnswerable(services, person, id);
  return (answer.decision === "approve" ? approve : reject)(services, person, answerable, answer);
}

async function approve(services: Services, person: PersonPrincipal, seen: Answerable, answer: Answer) {
  const { row: proposed, edit } = await propose(services, person, seen, answer);
  if (proposed.tier === "high") {
    if (answer.inBulk) throw new Problem("unprocessable", "A high-risk call is never approved in bulk.");
    const fault = justificationFault(answer.justification);
    if (fault)
      throw new Problem("justification_required", fault, { errors: [{ path: "justification", message: fault }] });
  }
  const signature = proposed.passkey ? await verifySignature(services, person, proposed, answer.signature) : undefined;
  const given = { ...entryFor(person, answer), edited: edit && true, signature };

  const row = await changeApproval(services, seen.row, async (change, current) => {
    if (statusOf(current) !== "pending") throw tooLate(current);
    if (digestOf(current) !== digestOf(seen.row) || differ(current, seen.row)) throw changedMeanwhile(current);
    const repeated = !edit && whyCannotApprove(person, current);
    if (repeated) throw new Problem("conflict", repeated);

    const answers = [...(edit ? superseded(current) : answersOf(current)), given];
    const approvers = standingApprovals({ ...current, answers }).map(({ by }) => by);
    const isApproved = approvers.length >= proposed.quorum;
    const { tier, groups, tenantGroups, quorum, passkey, editedDigest } = proposed;
    const logged = edit && editedDigest ? prepareForLog({ ...edit.event, time: given.at }) : undefined;
    const row = await updateApproval(change, current, {
      answers,
      ...(edit && {
        tier,
        groups,
        tenantGroups,
        quorum,
        passkey,
        editedDigest,
        ...sealCall(services, current.id, edit.call),
      }),
      ...(edit && { loggedEdit: logged ? JSON.stringify({ args: logged.args, truncated: logged.truncated }) : null }),
      ...(isApproved && { status: "approved", ...decidedWith(given), decidedBy: approvers.join(" and ") }),
    });
    change.record(
      approvalEvent(row, {
        status: isApproved ? "approved" : "partly_approved",
        actor: person.email,
        text: given.justification,
        ...(edit && { args: edit.event.args, args_digest: edit.event.args_digest }),
        detail: {
          approvals: approvers.length,
          quorum,
          edited: given.edited,
          in_bulk: answer.inBulk,
          passkey: signature && true,
        },
      }),
    );
    if (isApproved) await tellRequester(change, row);
    return row;
  });
  return { row, call: edit?.call ?? seen.call };
}

async function reject(services: Services, person: PersonPrincipal, seen: Answerable, answer: Answer) {
  if (answer.args !== undefined)
    throw new Problem("unprocessable", "Edited arguments go with an approval, not a rejection.");
  const given = entryFor(person, answer);
  const retryAllowed = answer.allow_retry ?? false;

  const row = await changeApproval(services, seen.row, async (change, current) => {
    if (statusOf(current) !== "pending") throw tooLate(current);
    const answers = [...answersOf(current), given];
    const row = await updateApproval(change, current, {
      status: "rejected",
      answers,
      retryAllowed,
      ...decidedWith(given),
    });
    const detail = { retry_allowed: retryAllowed, in_bulk: answer.inBulk };
    change.record(approvalEvent(row, { actor: person.email, text: given.justification, detail }));
    await tellRequester(change, row);
    if (retryAllowed) return row;

    const { environment, agent, requestId, tenant, user, tool } = row;
    const where = {
      environment,
      agent,
      requestId,
      tenant,
      user,
      tool,
      status: { in: OPEN_STATUSES },
      expiresAt: { gt: new Date() },
    };
    for (const other of await change.tx.approval.findMany({ where, ...LIGHT })) {
      await closeUnused(change, other, "void", "An approver rejected this tool for the rest of the task.");
    }
    return row;
  });
  return { row, call: seen.call };
}

function entryFor(person: PersonPrincipal, { decision, justification, inBulk }: Answer): ApprovalAnswer {
  const note = justification ? maskSecrets(justification).value : undefined;
  return { by: person.email, at: new Date().toISOString(), decision, justification: note, in_bulk: inBulk };
}

function decidedWith({ by, at, decision, justification }: ApprovalAnswer): Partial<Omit<Row, "answers">> {
  return { decision, decidedBy: by, decidedAt: new Date(at), justification };
}
