import { structuredPatch } from "diff";
import { useMemo } from "react";
import { DiffRow } from "@/components/ui/diff-row";
import { VisibleText } from "@/components/ui/visible-text";

const TIME_LIMIT_MS = 1500;

export function TextDiff({ before, after }: { before: string; after: string }) {
  const lines = useMemo(() => diffLines(before, after), [before, after]);
  if (lines.length === 0) return <p className="text-muted">The text is the same.</p>;
  return (
    <figure aria-label="Changes to the text" className="overflow-hidden rounded-lg border bg-surface">
      {lines.map((line, index) => (
        <DiffRow key={index} sign={line.charAt(0)} className="[content-visibility:auto]">
          <VisibleText text={line.slice(1)} />
        </DiffRow>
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
