"use client";

import Link from "next/link";
import { lazy, Suspense, useState } from "react";
import { studioPath } from "@/components/agents/paths";
import { Button } from "@/components/ui/button";
import { Sheet } from "@/components/ui/dialog";
import { plural } from "@/components/ui/format";
import { QueryState } from "@/components/ui/query-state";
import type { Matrix, MatrixAgent } from "@/lib/contracts/matrix";
import { useDraftText } from "./queries";

const ReviewDialog = lazy(async () => ({
  default: (await import("@/components/agents/review/review-dialog")).ReviewDialog,
}));

type DraftsPanelProps = { matrix: Matrix; environment: string; onClose: () => void };

export function DraftsPanel({ matrix, environment, onClose }: DraftsPanelProps) {
  const drafts = matrix.agents.filter(({ changed }) => changed);
  const [only] = useState(drafts.length === 1 ? drafts[0]?.name : undefined);
  const [reviewing, setReviewing] = useState<string>();
  if (only) return <Review environment={environment} agent={only} onClose={onClose} />;

  function extent({ cells, readable }: MatrixAgent): string {
    const { length } = cells.filter((index) => matrix.cells[index]?.edited);
    if (!readable) return "Has a syntax error";
    return length > 0 ? `${plural(length, "tool")} edited` : "Edited outside the matrix";
  }

  return (
    <Sheet
      open
      onOpenChange={onClose}
      title={`Drafts in ${environment}`}
      description="Each is reviewed and published by itself."
    >
      {drafts.length === 0 && <p className="py-8 text-center text-muted">Everything is published.</p>}
      <ul className="divide-y">
        {drafts.map((draft) => (
          <li key={draft.name} className="flex items-center gap-3 py-2.5">
            <div className="wrap-anywhere min-w-0 flex-1">
              <Link href={studioPath(draft.name, { env: environment })} prefetch={false} className="link font-medium">
                {draft.name}
              </Link>
              <p className="text-muted text-xs">{extent(draft)}</p>
            </div>
            <Button
              aria-label={`Review ${draft.name}`}
              disabled={!draft.readable}
              onClick={() => setReviewing(draft.name)}
            >
              Review
            </Button>
          </li>
        ))}
      </ul>
      {reviewing && (
        <Review key={reviewing} environment={environment} agent={reviewing} onClose={() => setReviewing(undefined)} />
      )}
    </Sheet>
  );
}

function Review({ onClose, ...place }: { environment: string; agent: string; onClose: () => void }) {
  const query = useDraftText(place);
  if (query.data) {
    return (
      <Suspense>
        <ReviewDialog {...place} source={query.data.source} baseVersion={query.data.base_version} onClose={onClose} />
      </Suspense>
    );
  }
  return (
    query.error && (
      <Sheet open onOpenChange={onClose} title={place.agent}>
        <QueryState query={query}>{() => null}</QueryState>
      </Sheet>
    )
  );
}
