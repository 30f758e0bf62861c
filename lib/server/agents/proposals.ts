import type { Proposal } from "@/lib/contracts/agents";
import { lock, type Transaction } from "@/lib/server/platform/database";
import type { Proposal as ProposalRow } from "@/lib/server/platform/generated/client";
import { found, Problem } from "@/lib/server/platform/http/problem";
import type { Handler } from "@/lib/server/platform/http/route";
import { wholeList } from "@/lib/server/platform/page";
import { acceptPolicy } from "./accept-policy";
import { liveVersionAt } from "./drafts";
import { requireEnvironment } from "./environments";
import { release, requireBase } from "./publish-policy";

export const propose: Handler<"POST /api/v1/proposals"> = async (services, { person, body }) => {
  const { policy, source } = await acceptPolicy(services, body);
  const { environment, message } = body;
  const place = { environment, agent: policy.agent };
  return services.change(async ({ tx, recordAction, announce }) => {
    await lock(tx, `agent ${place.agent}`);
    await requireEnvironment(tx, environment);
    const baseVersion = (await liveVersionAt(tx, place))?.version ?? 0;
    requireBase(place, baseVersion, body.base_version);
    const own = { ...place, proposerId: person.id };
    await tx.proposal.deleteMany({ where: own });
    const row = await tx.proposal.create({ data: { ...own, source, message, baseVersion, proposedBy: person.email } });
    recordAction(person, "agent.propose", { ...place, text: message, detail: { proposal: row.id } });
    announce("agents");
    return presentProposal(row);
  });
};

export const listProposals: Handler<"GET /api/v1/proposals"> = async ({ db }) =>
  wholeList(
    (await db.proposal.findMany({ omit: { source: true }, orderBy: { proposedAt: "asc" } })).map(presentProposal),
  );

export const readProposal: Handler<"GET /api/v1/proposals/{id}"> = async ({ db }, { params }) => {
  const row = await waiting(db, params.id);
  return { ...presentProposal(row), source: row.source };
};

export const publishProposal: Handler<"POST /api/v1/proposals/{id}/publish"> = async (services, { person, params }) => {
  const { source, environment, message, baseVersion, proposerId, proposedBy } = await waiting(services.db, params.id);
  if (proposerId === person.id || proposedBy === person.email) {
    throw new Problem("forbidden", "You proposed this, so someone else must publish it.");
  }
  const candidate = await acceptPolicy(services, { source, pin: false });
  return services.change(async (change) => {
    await lock(change.tx, `agent ${candidate.policy.agent}`);
    await close(change.tx, params.id);
    change.announce("agents");
    return release(services, change, {
      candidate,
      environment,
      message,
      base_version: baseVersion,
      publisher: person,
      proposedBy,
    });
  });
};

export const dropProposal: Handler<"DELETE /api/v1/proposals/{id}"> = (services, { person, params }) =>
  services.change(async ({ tx, recordAction, announce }) => {
    const { id, environment, agent, proposerId } = await waiting(tx, params.id);
    await close(tx, id);
    const action = proposerId === person.id ? "agent.withdraw" : "agent.decline";
    recordAction(person, action, { environment, agent, detail: { proposal: id } });
    announce("agents");
  });

const GONE = "such proposal waiting: it was published, withdrawn or replaced";

async function waiting(db: Transaction, id: string): Promise<ProposalRow> {
  return found(await db.proposal.findUnique({ where: { id } }), GONE);
}

/** Picks the one winner of a race to publish or withdraw. */
async function close(tx: Transaction, id: string): Promise<void> {
  found((await tx.proposal.deleteMany({ where: { id } })).count || undefined, GONE);
}

function presentProposal(row: Omit<ProposalRow, "source">): Proposal {
  const { id, environment, agent, message, baseVersion, proposedBy, proposedAt } = row;
  const proposed = { proposed_by: proposedBy, proposed_at: proposedAt.toISOString() };
  return { id, environment, agent, message, base_version: baseVersion, ...proposed };
}
