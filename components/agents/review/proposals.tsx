"use client";

import { useState } from "react";
import { useDropProposal, useProposal, useProposals, usePublishProposal } from "@/components/agents/queries";
import { useCan, useViewer } from "@/components/api/viewer";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Details } from "@/components/ui/details";
import { Dialog } from "@/components/ui/dialog";
import { plural } from "@/components/ui/format";
import { RelativeTime } from "@/components/ui/relative-time";
import { toast } from "@/components/ui/toast";
import { VisibleText } from "@/components/ui/visible-text";
import type { Proposal } from "@/lib/contracts/agents";
import { OVERTAKEN_PROPOSAL } from "./obstacle";
import { isPublishable, ReviewBody } from "./review-body";
import { BatchDialog } from "./together/batch-dialog";
import { type Batch, proposalBatch } from "./together/batches";
import { useReview } from "./use-review";

const MOST_UNFOLDED = 2;

/** The proposals that wait for a second person: one agent's, or everyone's. */
export function Proposals({ agent }: { agent?: string }) {
  const waiting =
    useProposals().data?.items.filter((proposal) => agent === undefined || proposal.agent === agent) ?? [];

  const [openId, setOpenId] = useState<string>();
  const each = waiting.map((proposal) => (
    <Callout
      key={proposal.id}
      tone="accent"
      title={`${proposal.proposed_by} proposes a change to ${proposal.agent} in ${proposal.environment}`}
      action={
        <Button size="sm" onClick={() => setOpenId(proposal.id)}>
          Review proposal
        </Button>
      }
    >
      {proposal.message && <VisibleText text={`${proposal.message} · `} />}
      <RelativeTime time={proposal.proposed_at} className="text-muted" />
    </Callout>
  ));
  return (
    <>
      <Together proposals={waiting} />
      {waiting.length <= MOST_UNFOLDED ? (
        each
      ) : (
        <Details
          summary={`Each of the ${plural(waiting.length, "waiting proposal")}`}
          className="w-fit text-muted hover:text-ink"
        >
          <div className="mt-3 flex flex-col gap-2">{each}</div>
        </Details>
      )}

      {openId && <OpenProposal id={openId} onClose={() => setOpenId(undefined)} />}
    </>
  );
}

/** Offers one review wherever the viewer could publish for several agents. */
function Together({ proposals }: { proposals: Proposal[] }) {
  const { email } = useViewer();
  const [open, setOpen] = useState<Batch>();
  if (!useCan("agents.write")) return null;
  const ofOthers = proposals.filter(({ proposed_by }) => proposed_by !== email);
  const batches = [...new Set(ofOthers.map(({ environment }) => environment))].map((name) =>
    proposalBatch(
      name,
      ofOthers.filter(({ environment }) => environment === name),
    ),
  );
  return (
    <>
      {batches
        .filter(({ agents }) => agents.length > 1)
        .map((batch) => (
          <Callout
            key={batch.environment}
            tone="accent"
            title={`Changes to ${plural(batch.agents.length, "agent")} in ${batch.environment} wait for a second person`}
            action={
              <Button size="sm" onClick={() => setOpen(batch)}>
                Review all the proposals
              </Button>
            }
          />
        ))}
      {open && <BatchDialog batch={open} onClose={() => setOpen(undefined)} />}
    </>
  );
}

function OpenProposal({ id, onClose }: { id: string; onClose: () => void }) {
  const { data, error } = useProposal(id);
  return data ? <ProposalDialog proposal={data} onClose={onClose} /> : <ErrorCallout error={error} />;
}

function ProposalDialog({ proposal, onClose }: { proposal: Proposal & { source: string }; onClose: () => void }) {
  const { id, agent, environment, proposed_by, message } = proposal;
  const state = useReview(proposal.source, environment, false);
  const publish = usePublishProposal(id);
  const drop = useDropProposal(id);
  const isOwn = useViewer().email === proposed_by;
  const isOvertaken = state.review !== undefined && state.review.live_version !== proposal.base_version;

  function onPublished({ version }: { version: number }) {
    toast.success(`Version ${version} is live in ${environment}`);
    onClose();
  }

  return (
    <Dialog
      open
      onOpenChange={onClose}
      size="large"
      title={`Publish ${agent} to ${environment}`}
      description={<VisibleText text={`Proposed by ${proposed_by}${message ? `: ${message}` : "."}`} />}
      footer={
        useCan("agents.write") && (
          <>
            <ErrorCallout error={publish.error ?? drop.error} className="min-w-full" />
            {isOwn && <p className="mr-auto self-center text-muted">Someone else must publish it.</p>}
            <Button pending={drop.isPending} onClick={() => drop.mutate(undefined, { onSuccess: onClose })}>
              {isOwn ? "Withdraw" : "Decline"}
            </Button>
            {!isOwn && (
              <Button
                variant="primary"
                disabled={!isPublishable(state) || isOvertaken}
                pending={publish.isPending}
                onClick={() => publish.mutate(undefined, { onSuccess: onPublished })}
              >
                Publish
              </Button>
            )}
          </>
        )
      }
    >
      {isOvertaken && <Callout tone="danger" className="mb-4" title={OVERTAKEN_PROPOSAL} />}
      <ReviewBody {...state} />
    </Dialog>
  );
}
