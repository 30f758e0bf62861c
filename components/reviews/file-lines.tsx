import { useState } from "react";
import { DiffRow } from "@/components/ui/diff-row";
import { plural } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import type { DiffLine } from "./diff-lines";

const FIRST_SHOWN = 400;

export function FileLines({ lines }: { lines: DiffLine[] }) {
  const [isWhole, setWhole] = useState(false);
  const shown = isWhole ? lines : lines.slice(0, FIRST_SHOWN);
  const isDiff = lines.some(({ sign }) => sign !== " ");
  return (
    <div className="py-3 text-xs">
      {shown.map(({ sign, text }, index) => (
        <DiffRow key={index} sign={isDiff ? sign : undefined} className="px-4">
          <VisibleText text={text} />
        </DiffRow>
      ))}
      {shown.length < lines.length && (
        <button type="button" onClick={() => setWhole(true)} className="link touch-target mx-4 mt-2 font-medium">
          Show all ({plural(lines.length - shown.length, "more line")})
        </button>
      )}
    </div>
  );
}
