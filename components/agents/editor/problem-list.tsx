import { CircleAlert, TriangleAlert } from "lucide-react";
import { cn } from "@/components/ui/cn";
import { VisibleText } from "@/components/ui/visible-text";
import type { LineNote } from "./yaml-editor";

type ProblemListProps = {
  problems: readonly LineNote[];
  label?: string;
  warning?: boolean;
  onLine?: (line: number) => void;
  className?: string;
};

export function ProblemList({ problems, label = "Problems", warning, onLine, className }: ProblemListProps) {
  if (problems.length === 0) return null;
  const Icon = warning ? TriangleAlert : CircleAlert;
  return (
    <ul aria-label={label} className={cn("flex flex-col gap-2", className)}>
      {problems.map(({ message, remedy, line }, index) => (
        <li key={index} className="flex gap-2">
          <Icon className={cn("mt-0.5 size-4 shrink-0", warning ? "text-medium" : "text-deny")} />
          <p className="wrap-anywhere min-w-0">
            <LineLink line={line} onLine={onLine} /> <VisibleText text={message} />{" "}
            {remedy && <span className="text-muted">{remedy}</span>}
          </p>
        </li>
      ))}
    </ul>
  );
}

export function LineLink({ line, onLine }: { line?: number | null; onLine?: (line: number) => void }) {
  if (!line) return null;
  if (!onLine) return <span className="font-medium">Line {line}:</span>;
  return (
    <button type="button" className="link touch-target whitespace-nowrap font-medium" onClick={() => onLine(line)}>
      Line {line}
    </button>
  );
}
