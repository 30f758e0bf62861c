import { ChevronLeft } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { formatDateTime } from "@/components/ui/format";
import { KeyValue, KeyValueList } from "@/components/ui/key-value";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { InBrowser } from "@/components/ui/use-hydrated";
import { LongText } from "@/components/ui/value-view";
import { VisibleText } from "@/components/ui/visible-text";
import type { Approval } from "@/lib/contracts/approvals";
import { AnswerBar } from "./answer-bar";
import { ArgumentsView } from "./arguments-view";
import { Background } from "./background";
import { useApproval, useBackground } from "./queries";
import { RequestBadges, Requester, Sentence } from "./request-heading";
import { Section } from "./section";
import { linkTo } from "./selection";
import { outcomeOf } from "./wording";

type ApprovalDetailProps = { id: string; fromPage?: Approval; onAnswered: (answered: Approval) => void };

export function ApprovalDetail({ id, fromPage, onAnswered }: ApprovalDetailProps) {
  const background = useBackground(id);
  const query = useApproval(id, fromPage);
  return (
    <section aria-label="Request" className="flex flex-1 flex-col">
      <h1 className="sr-only md:hidden">Request</h1>
      <a {...linkTo()} className="flex h-11 items-center self-start pr-4 pl-3 text-muted md:hidden">
        <ChevronLeft className="size-4" />
        Back to the inbox
      </a>
      <QueryState query={query}>
        {(approval) => (
          <>
            <div className="mx-auto flex w-full max-w-3xl flex-1 flex-col gap-4 px-4 pb-5 **:scroll-mb-[55dvh] md:px-8 md:pt-8">
              <div className="flex flex-col gap-2">
                <RequestBadges approval={approval} />
                <h2 className="text-lg leading-snug md:text-xl">
                  <Sentence approval={approval} />
                </h2>
                <Requester approval={approval} />
              </div>
              {approval.status !== "pending" && <Outcome approval={approval} />}
              <ArgumentsView approval={approval} currentText={background.data?.current_text} />
              {approval.answers.length > 0 && <Answers approval={approval} />}
              <WhyAsked approval={approval} />
              <Background approval={approval} query={background} />
            </div>
            <InBrowser>
              <AnswerBar approval={approval} onAnswered={() => onAnswered(approval)} />
            </InBrowser>
          </>
        )}
      </QueryState>
    </section>
  );
}

function Outcome({ approval }: { approval: Approval }) {
  const { decided_by, decided_at, closed_because, status, retry_allowed } = approval;
  const [label, tone] = outcomeOf(approval);
  const isRejected = status === "rejected";
  const sentences = [
    decided_at && `${decided_by} ${isRejected ? "rejected" : "approved"} it on ${formatDateTime(decided_at)}.`,
    isRejected &&
      (retry_allowed
        ? "The agent may ask again with other arguments."
        : "The tool is denied for the rest of the task."),
    status === "approved" && "It runs when the agent comes back for it.",
    closed_because,
  ];
  return (
    <Callout role="status" tone={tone} title={label}>
      <VisibleText text={sentences.filter(Boolean).join(" ")} />
    </Callout>
  );
}

function Answers({ approval }: { approval: Approval }) {
  return (
    <Section title="Answers">
      {approval.answers.map(({ by, at, decision, edited, signature, superseded, justification }) => (
        <div key={`${by} ${at}`}>
          <p className="wrap-anywhere flex flex-wrap items-center gap-x-2">
            {by} {decision === "reject" ? "rejected" : edited ? "edited and approved" : "approved"}
            <RelativeTime time={at} className="text-muted text-xs" />
            {signature && <Badge>Signed with a passkey</Badge>}
            {superseded && <Badge>No longer counts</Badge>}
          </p>
          {justification && <LongText text={justification} className="text-muted" />}
        </div>
      ))}
    </Section>
  );
}

function WhyAsked({ approval }: { approval: Approval }) {
  const { reason, rule, version, groups, tenant_groups, escalated_to, context } = approval;
  const approvers = [groups, tenant_groups].map((names) => names.join(" or ")).filter(Boolean);
  const { user, tenant, ...others } = context;
  return (
    <Section title="Why it needs approval">
      <LongText text={reason} />
      <KeyValueList className="text-xs">
        <KeyValue label="Rule">{rule && <VisibleText text={`${rule}, in version ${version}`} />}</KeyValue>
        <KeyValue label="Approvers">{approvers.join(", who are also in ")}</KeyValue>
        <KeyValue label="Escalated to">{escalated_to.join(", ")}</KeyValue>
        {Object.entries(others).map(([name, value]) => (
          <KeyValue key={name} label={<VisibleText text={name} />}>
            <LongText text={typeof value === "string" ? value : JSON.stringify(value)} />
          </KeyValue>
        ))}
      </KeyValueList>
    </Section>
  );
}
