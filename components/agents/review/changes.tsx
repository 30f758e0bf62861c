import { ArrowDownRight, ArrowUpRight, Dot } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { Details } from "@/components/ui/details";
import { formatNumber, plural } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import type { ReviewedChange } from "@/lib/contracts/reviews";
import { Quiet, Section } from "./section";
import { TextDiff } from "./text-diff";

const GROUPS = {
  wider: { title: "Wider", tone: "severe", Icon: ArrowUpRight, color: "text-high", none: "Nothing gets wider." },
  narrower: {
    title: "Narrower",
    tone: "success",
    Icon: ArrowDownRight,
    color: "text-low",
    none: "Nothing gets narrower.",
  },
  other: { title: "Other changes", tone: "neutral", Icon: Dot, color: "text-muted", none: undefined },
} as const;

/** A first version grants hundreds of things, which would push the rest of a review out of sight. */
const SHOWN_AT_FIRST = 12;

/** In a review of several drafts, a change names the agents that get it. */
export type SharedChange = ReviewedChange & { agents?: string[] };

export function Changes({ changes }: { changes: readonly SharedChange[] }) {
  return Object.entries(GROUPS).map(([direction, look]) => (
    <Group key={direction} look={look} changes={changes.filter((change) => change.direction === direction)} />
  ));
}

function Group({ look, changes }: { look: (typeof GROUPS)[keyof typeof GROUPS]; changes: SharedChange[] }) {
  const { title, tone, Icon, color, none } = look;
  const [askedForAll, setShowsAll] = useState(false);
  const showsAll = askedForAll || changes.length <= 2 * SHOWN_AT_FIRST;
  if (changes.length === 0 && !none) return null;
  return (
    <Section title={title} badge={changes.length} tone={tone}>
      {changes.length === 0 && <Quiet>{none}</Quiet>}
      <ul className="flex flex-col gap-1.5 empty:hidden">
        {changes.slice(0, showsAll ? undefined : SHOWN_AT_FIRST).map(({ text, agents }, index) => (
          <li key={index} className="flex gap-2">
            <Icon className={cn("mt-0.5 size-4 shrink-0", color)} />
            <div className="wrap-anywhere min-w-0">
              <VisibleText text={text} />
              {agents && <ForAgents agents={agents} />}
            </div>
          </li>
        ))}
      </ul>
      {!showsAll && (
        <Button size="sm" className="self-start" onClick={() => setShowsAll(true)}>
          Show all {formatNumber(changes.length)}
        </Button>
      )}
    </Section>
  );
}

const MOST_NAMED = 4;

function ForAgents({ agents }: { agents: string[] }) {
  if (agents.length <= MOST_NAMED) return <p className="text-muted text-xs">For {agents.join(", ")}</p>;
  return (
    <Details summary={`For ${plural(agents.length, "agent")}`} className="text-muted text-xs">
      <p className="text-muted text-xs">{agents.join(", ")}</p>
    </Details>
  );
}

export function TextChanges({ before, after }: { before: string; after: string }) {
  return (
    <Details summary="Changes to the text" className="font-semibold">
      <div className="mt-2">
        <TextDiff before={before} after={after} />
      </div>
    </Details>
  );
}
