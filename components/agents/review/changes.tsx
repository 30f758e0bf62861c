import { ArrowDownRight, ArrowUpRight, Dot } from "lucide-react";
import { cn } from "@/components/ui/cn";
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

export function Changes({ changes }: { changes: readonly ReviewedChange[] }) {
  return Object.entries(GROUPS).map(([direction, { title, tone, Icon, color, none }]) => {
    const group = changes.filter((change) => change.direction === direction);
    if (group.length === 0 && !none) return null;
    return (
      <Section key={direction} title={title} badge={group.length} tone={tone}>
        {group.length === 0 && <Quiet>{none}</Quiet>}
        <ul className="flex flex-col gap-1.5 empty:hidden">
          {group.map(({ text }, index) => (
            <li key={index} className="flex gap-2">
              <Icon className={cn("mt-0.5 size-4 shrink-0", color)} />
              <span className="wrap-anywhere min-w-0">
                <VisibleText text={text} />
              </span>
            </li>
          ))}
        </ul>
      </Section>
    );
  });
}

export function TextChanges({ before, after }: { before: string; after: string }) {
  return (
    <details className="min-w-0">
      <summary className="touch-target font-semibold">Changes to the text</summary>
      <div className="mt-2">
        <TextDiff before={before} after={after} />
      </div>
    </details>
  );
}
