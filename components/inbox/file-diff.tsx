import { diffLines } from "diff";
import { useMemo, useState } from "react";
import { cn } from "@/components/ui/cn";
import { DiffRow } from "@/components/ui/diff-row";
import { plural } from "@/components/ui/format";
import { LongText } from "@/components/ui/value-view";
import type { FileChange } from "./file-changes";

const AROUND = 3;
const FIRST_SHOWN = 200;

type Line = { sign: "+" | "-" | " "; text: string; at: number };

function linesOf({ before, after }: Omit<FileChange, "title">): Line[] {
  // Past the time limit, all the old text and then all the new is still a true diff.
  const parts = diffLines(before, after, { timeout: 200 }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  let at = 0;
  return parts.flatMap(({ value, added, removed }) =>
    (value.match(/[^\n]*\n|[^\n]+/g) ?? []).map(
      (text): Line => ({ sign: added ? "+" : removed ? "-" : " ", text: text.replace(/\r?\n$/, ""), at: at++ }),
    ),
  );
}

export default function FileDiff({ title, before, after }: FileChange) {
  const lines = useMemo(() => linesOf({ before, after }), [before, after]);
  const [isWhole, setWhole] = useState(false);
  const isChanged = (line: Line) => line.sign !== " ";
  const near = lines.filter(({ at }) => lines.slice(Math.max(at - AROUND, 0), at + AROUND + 1).some(isChanged));
  const shown = isWhole ? lines : near.slice(0, FIRST_SHOWN);
  const count = (sign: Line["sign"]) => lines.filter((line) => line.sign === sign).length;
  const changedUnseen = lines.filter(isChanged).length - shown.filter(isChanged).length;
  return (
    <figure className="overflow-hidden rounded-md border text-xs">
      <figcaption className="flex gap-2 border-b bg-subtle px-2.5 py-1.5 text-muted">
        <span className="flex-1">{title}</span>
        <span className="text-low">+{count("+")}</span>
        <span className="text-deny">−{count("-")}</span>
      </figcaption>
      {shown.map(({ sign, text, at }, index) => (
        <DiffRow key={at} sign={sign} className={cn(index > 0 && shown[index - 1]?.at !== at - 1 && "border-t-4")}>
          <LongText text={text} />
        </DiffRow>
      ))}
      {shown.length < lines.length && (
        <button
          type="button"
          onClick={() => setWhole(true)}
          className="link block min-h-11 w-full border-t px-2.5 text-left font-medium md:min-h-8"
        >
          Show all ({plural(lines.length - shown.length, "more line")}, {changedUnseen || "none"} changed)
        </button>
      )}
    </figure>
  );
}
