import { structuredPatch } from "diff";
import { useMemo } from "react";
import { cn } from "@/components/ui/cn";
import { VisibleText } from "@/components/ui/visible-text";

const TIME_LIMIT_MS = 1500;
const looks: Record<string, string> = { "+": "bg-low-soft", "-": "bg-deny-soft", "@": "bg-subtle text-muted" };

export function TextDiff({ before, after }: { before: string; after: string }) {
  const lines = useMemo(() => diffLines(before, after), [before, after]);
  if (lines.length === 0) return <p className="text-muted">The text is the same.</p>;
  return (
    <figure
      aria-label="Changes to the text"
      className="overflow-hidden rounded-lg border bg-surface font-mono text-xs leading-5"
    >
      {lines.map((line, index) => (
        <div key={index} className={cn("flex gap-2 px-2 [content-visibility:auto]", looks[line.charAt(0)])}>
          <span className="w-2 shrink-0 select-none">{line.startsWith("@") ? "" : line.charAt(0)}</span>
          <span className="wrap-anywhere min-w-0 whitespace-pre-wrap">
            <VisibleText text={line.slice(1) || " "} />
          </span>
        </div>
      ))}
    </figure>
  );
}

function diffLines(before: string, after: string): string[] {
  const options = { context: 3, stripTrailingCr: true, timeout: TIME_LIMIT_MS };
  const patch = structuredPatch("", "", before, after, undefined, undefined, options);
  // Texts too unlike to align in time are shown whole, so that no change is hidden.
  if (!patch) return [...before.split("\n").map((line) => `-${line}`), ...after.split("\n").map((line) => `+${line}`)];
  return patch.hunks.flatMap(({ newStart, lines }) => [
    `@Line ${newStart}`,
    ...lines.filter((line) => line[0] !== "\\"),
  ]);
}
