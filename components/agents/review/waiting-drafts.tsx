import { useState } from "react";
import type { Place } from "@/components/agents/place";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { plural } from "@/components/ui/format";
import { ReviewDrafts } from "./review-drafts";

/** Offers one review wherever an environment has several drafts. */
export function WaitingDrafts({ drafts }: { drafts: Place[] }) {
  const [reviewing, setReviewing] = useState<string>();
  const agentsIn = (name: string) => drafts.filter(({ environment }) => environment === name).map(({ agent }) => agent);
  const environments = [...new Set(drafts.map(({ environment }) => environment))];
  return (
    <>
      {environments
        .filter((name) => agentsIn(name).length > 1)
        .map((name) => (
          <Callout
            key={name}
            title={`${plural(agentsIn(name).length, "agent has", "agents have")} unpublished edits in ${name}`}
            action={
              <Button size="sm" onClick={() => setReviewing(name)}>
                Review them together
              </Button>
            }
          />
        ))}
      {reviewing && (
        <ReviewDrafts environment={reviewing} agents={agentsIn(reviewing)} onClose={() => setReviewing(undefined)} />
      )}
    </>
  );
}
