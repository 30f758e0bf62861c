import { requestPath } from "@/components/shell/paths";
import { Badge } from "@/components/ui/badge";
import { Details } from "@/components/ui/details";
import { Link } from "@/components/ui/link";
import { argumentsInOneLine } from "@/components/ui/one-line";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { OutcomeBadge } from "@/components/ui/tier-badge";
import { LongText, ValueView } from "@/components/ui/value-view";
import { VisibleText } from "@/components/ui/visible-text";
import type { Approval, ApprovalBackground } from "@/lib/contracts/approvals";
import type { useBackground } from "./queries";
import { Section } from "./section";
import { linkTo } from "./selection";
import { argumentsOf, outcomeOf } from "./wording";

const SIMILAR_SHOWN = 3;

export function Background({ approval, query }: { approval: Approval; query: ReturnType<typeof useBackground> }) {
  const { agent_reason, request_id } = approval;
  return (
    <QueryState query={query}>
      {({ input, plan, steps, more_steps, similar }) => (
        <>
          {input && (
            <Section title="The user's request">
              <LongText text={input} />
            </Section>
          )}
          {(agent_reason || plan.length > 0) && (
            <Section title="The agent's own words" note="nothing checks them">
              <blockquote className="flex flex-col gap-2 border-line-strong border-l-2 pl-3">
                {agent_reason && <LongText text={agent_reason} />}
                {plan.length > 0 && (
                  <ValueView
                    value={{ "Its plan": plan.map(({ tool, reason }) => (reason ? `${tool}: ${reason}` : tool)) }}
                  />
                )}
              </blockquote>
            </Section>
          )}
          <Section title="Earlier steps" note={more_steps ? `the last ${steps.length}` : undefined}>
            {steps.length === 0 && <p className="text-muted">None were logged.</p>}
            {steps.map((step) => (
              <Step key={step.id} step={step} />
            ))}
            <Link href={requestPath(request_id)} className="link touch-target self-start text-xs">
              Open the timeline
            </Link>
          </Section>
          <Similar similar={similar} />
        </>
      )}
    </QueryState>
  );
}

function Step({ step }: { step: ApprovalBackground["steps"][number] }) {
  const { outcome, tool = "", role = "agent", text = "", args } = step;
  if (!outcome) {
    return (
      <div className="text-muted">
        <VisibleText text={`Noted, as ${role}: `} />
        <LongText text={text} className="text-ink" />
      </div>
    );
  }
  return (
    <Details
      className="gap-2 max-md:min-h-11"
      summary={
        <>
          <VisibleText text={tool} />
          <span className="min-w-0 flex-1 truncate text-muted text-xs">
            <VisibleText text={argumentsInOneLine(args)} className="whitespace-nowrap" />
          </span>
          {outcome === "approval" ? <Badge tone="warning">Asked</Badge> : <OutcomeBadge outcome={outcome} />}
        </>
      }
    >
      <ValueView value={args} className="mt-1.5 mb-1 pl-6" />
    </Details>
  );
}

function Similar({ similar }: { similar: Approval[] }) {
  const rejected = similar.filter(({ status }) => status === "rejected").length;
  const summary = `${similar.length - rejected} of the last ${similar.length} approved`;
  return (
    <Section title="Similar calls" note={similar.length > 0 ? summary : undefined}>
      {similar.length === 0 && (
        <p className="text-muted">No other call of this tool by this agent has been answered.</p>
      )}
      {similar.slice(0, SIMILAR_SHOWN).map((other) => {
        const [label, tone] = outcomeOf(other);
        return (
          <a
            key={other.id}
            {...linkTo(other.id)}
            className="flex flex-col gap-1 rounded-md border px-2.5 py-2 hover:bg-subtle"
          >
            <span className="flex items-center justify-between gap-2 text-muted text-xs">
              <Badge tone={tone}>{label}</Badge>
              <RelativeTime time={other.decided_at ?? other.created_at} />
            </span>
            <VisibleText text={argumentsInOneLine(argumentsOf(other))} className="line-clamp-2 text-xs" />
            <VisibleText
              text={[other.decided_by, other.justification].filter(Boolean).join(": ")}
              className="line-clamp-2 text-muted text-xs"
            />
          </a>
        );
      })}
    </Section>
  );
}
