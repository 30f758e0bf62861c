"use client";

import { lazy, Suspense, useState } from "react";
import { useDraftText } from "@/components/agents/queries";
import { Dialog } from "@/components/ui/dialog";
import { QueryState } from "@/components/ui/query-state";
import { draftBatch } from "./together/batches";

const ReviewDialog = lazy(async () => ({ default: (await import("./review-dialog")).ReviewDialog }));
const BatchDialog = lazy(async () => ({ default: (await import("./together/batch-dialog")).BatchDialog }));

type ReviewDraftsProps = { environment: string; agents: string[]; onClose: () => void };

/** The review of the drafts that these agents had when it was opened. */
export function ReviewDrafts({ environment, onClose, ...given }: ReviewDraftsProps) {
  const [agents] = useState(given.agents);
  const [first] = agents;
  if (!first) return <Dialog open onOpenChange={onClose} title={`Everything in ${environment} is published`} />;
  return (
    <Suspense>
      {agents.length === 1 ? (
        <OneDraft environment={environment} agent={first} onClose={onClose} />
      ) : (
        <BatchDialog batch={draftBatch(environment, agents)} onClose={onClose} />
      )}
    </Suspense>
  );
}

function OneDraft({ onClose, ...place }: { environment: string; agent: string; onClose: () => void }) {
  const query = useDraftText(place);
  if (query.data) {
    return (
      <ReviewDialog {...place} source={query.data.source} baseVersion={query.data.base_version} onClose={onClose} />
    );
  }
  return (
    query.error && (
      <Dialog open onOpenChange={onClose} title={place.agent}>
        <QueryState query={query}>{() => null}</QueryState>
      </Dialog>
    )
  );
}
