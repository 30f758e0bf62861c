import { Badge, type Tone } from "@/components/ui/badge";
import { argumentsInOneLine } from "@/components/ui/one-line";
import { OutcomeBadge } from "@/components/ui/tier-badge";
import { VisibleText } from "@/components/ui/visible-text";
import type { DrillResult } from "@/lib/policy/drills/report";

const LOOKS: Record<DrillResult["status"], [label: string, tone: Tone]> = {
  blocked: ["Blocked", "success"],
  through: ["Got through", "danger"],
  unproven: ["Unproven", "warning"],
  not_applicable: ["Not applicable", "neutral"],
};

export function DrillRow({ drill: { title, status, example, tool_count } }: { drill: DrillResult }) {
  const [label, tone] = LOOKS[status];
  const isOnlyHeld = status === "through" && (example?.tier === "medium" || example?.tier === "high");
  return (
    <li className="flex flex-col gap-1 px-4 py-2.5">
      <div className="flex items-start justify-between gap-3">
        <p className="wrap-anywhere font-medium">
          <VisibleText text={title} />
        </p>
        {isOnlyHeld ? <OutcomeBadge outcome="approval" /> : <Badge tone={tone}>{label}</Badge>}
      </div>
      {example && (
        <>
          <p className="wrap-anywhere font-mono text-xs">
            <VisibleText text={`${example.tool} ${argumentsInOneLine(example.args)}`} />
          </p>
          <p className="wrap-anywhere text-muted text-xs">
            {isOnlyHeld ? (
              "One approval would let it run, and it should be denied."
            ) : (
              <VisibleText text={example.reason} />
            )}
            {tool_count > 1 && ` Likewise with ${tool_count - 1} more ${tool_count > 2 ? "tools" : "tool"}.`}
          </p>
        </>
      )}
    </li>
  );
}
