import { Badge } from "@/components/ui/badge";
import { Card, CardHeader } from "@/components/ui/card";
import { formatNumber, plural } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import type { CallState, LoggedCall } from "@/lib/ledger/calls";
import type { PlanOutcome } from "@/lib/ledger/plan";
import type { Verdict } from "./wording";

const MOST_SHOWN = 50;

const STATES: Record<CallState, Verdict> = {
  succeeded: { label: "Ran", tone: "success" },
  failed: { label: "Failed", tone: "danger" },
  allowed: { label: "Allowed", tone: "success" },
  waiting: { label: "Waiting", tone: "warning" },
  denied: { label: "Did not run", tone: "danger" },
};

type PlanCardProps = { outcome: PlanOutcome; title: string; onSelect: (id: string) => void };

export function PlanCard({ outcome: { steps, unplanned }, title, onSelect }: PlanCardProps) {
  const byTool = new Map<string, LoggedCall[]>(unplanned.map(({ tool }) => [tool, []]));
  for (const call of unplanned) byTool.get(call.tool)?.push(call);
  const lines = [
    ...steps.map((step, index) => ({ ...step, key: `${index + 1}.`, mark: `${index + 1}.` })),
    ...[...byTool].map(([tool, calls]) => ({ tool, calls, reason: undefined, key: `+${tool}`, mark: "" })),
  ];
  const tried = `${formatNumber(steps.filter(({ calls }) => calls.length > 0).length)} of ${plural(steps.length, "step")} tried`;
  return (
    <Card className="shrink-0 overflow-hidden">
      <CardHeader
        title={title}
        description={unplanned.length > 0 ? `${tried}, and ${plural(unplanned.length, "unplanned call")}` : tried}
      />
      <ul aria-label={title} className="divide-y">
        {lines.slice(0, MOST_SHOWN).map(({ key, mark, tool = "", reason, calls }) => (
          <li key={key}>
            <button
              type="button"
              disabled={calls.length === 0}
              onClick={() => calls[0] && onSelect(calls[0].start.id)}
              className="flex min-h-11 w-full items-baseline gap-2 px-4 py-2.5 text-left -outline-offset-2 enabled:hover:bg-subtle"
            >
              <span className="w-5 shrink-0 text-muted text-xs tabular-nums">{mark}</span>
              <span className="min-w-0 flex-1">
                <VisibleText text={tool} className="font-mono text-xs" />{" "}
                {!mark && <Badge tone="severe">Unplanned</Badge>}
                {reason && <VisibleText text={reason} className="line-clamp-2 text-muted text-xs" />}
              </span>
              <Outcomes calls={calls} />
            </button>
          </li>
        ))}
      </ul>
      {lines.length > MOST_SHOWN && (
        <p className="border-t px-4 py-2.5 text-muted text-xs">And {formatNumber(lines.length - MOST_SHOWN)} more.</p>
      )}
    </Card>
  );
}

function Outcomes({ calls }: { calls: LoggedCall[] }) {
  if (calls.length === 0) return <Badge>Not tried</Badge>;
  return (
    <span className="flex flex-col items-end gap-1">
      {Object.entries(STATES).map(([name, { label, tone }]) => {
        const count = calls.filter(({ state }) => state === name).length;
        return (
          count > 0 && (
            <Badge key={name} tone={tone}>
              {label}
              {calls.length > 1 && ` × ${formatNumber(count)}`}
            </Badge>
          )
        );
      })}
    </span>
  );
}
