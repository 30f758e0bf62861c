import type { ReactNode } from "react";
import { useCan } from "@/components/api/viewer";
import { linesOfDiff } from "@/components/reviews/diff-lines";
import { FileLines } from "@/components/reviews/file-lines";
import { agentPath } from "@/components/shell/paths";
import { Callout } from "@/components/ui/callout";
import { Code, CodeBlock } from "@/components/ui/code-block";
import { Details } from "@/components/ui/details";
import { formatBytes, formatDateTime, formatDuration, formatNumber } from "@/components/ui/format";
import { KeyValue, KeyValueList } from "@/components/ui/key-value";
import { Link } from "@/components/ui/link";
import { OutcomeBadge, TierBadge } from "@/components/ui/tier-badge";
import { LongText, ValueView } from "@/components/ui/value-view";
import { VisibleText } from "@/components/ui/visible-text";
import type { StoredEvent } from "@/lib/ledger/event";
import { EventBadge } from "./event-badge";
import { EventLinks } from "./event-links";
import { detailInWords, excerptValue, kindOf, subjectOf } from "./wording";

export function EventTitle({ event }: { event: StoredEvent }) {
  const subject = subjectOf(event);
  return (
    <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
      {kindOf(event).label} {subject && <VisibleText text={subject} className="font-mono font-normal text-sm" />}{" "}
      <EventBadge event={event} />
    </span>
  );
}

/** `children` are warnings that only the rest of the request can tell. */
export function EventDetail({ event, children }: { event: StoredEvent; children?: ReactNode }) {
  const { type, reason, observed, steps, masked, truncated, detail } = event;
  const { diff, ...besideDiff } = detail ?? {};
  const hasDiff = type === "artifact" && typeof diff === "string";
  return (
    <div className="flex flex-col gap-4">
      {children}
      {type === "span" && <Callout>Observed through OpenTelemetry. Gatehouse did not judge or enforce it.</Callout>}
      {type === "tombstone" && <Callout tone="warning">The server refused an event, and kept its place.</Callout>}
      {reason && (
        <p>
          <LongText text={reason} />
        </p>
      )}
      {observed && (
        <Section title="If the policy were enforced">
          <OutcomeBadge outcome={observed.outcome} /> <VisibleText text={observed.reason ?? ""} />
        </Section>
      )}
      <EventLinks event={event} />
      <Value title={type === "approval" ? "Justification" : "Text"} value={event.text} />
      {steps && (
        <Value
          title="Steps"
          value={steps.map(({ tool = "", reason }) => (reason === undefined ? tool : `${tool}: ${reason}`))}
        />
      )}
      <Value title="Arguments" value={event.args} />
      <Value title="The agent's own reason (unchecked)" value={event.agent_reason} />
      <Value title="Error" value={event.error} />
      <Value title="Start of the result" value={excerptValue(event.excerpt)} />
      <Value title="Details" value={detailInWords(hasDiff ? besideDiff : detail)} />
      {hasDiff && (
        <Section title="Changes to the file">
          <div className="rounded-md border">
            <FileLines lines={linesOfDiff(diff)} />
          </div>
        </Section>
      )}
      <Value title="Context" value={event.context} />
      <Value title="Limits in force" value={event.limits} />
      <KeyValueList className="border-t pt-4 first:border-0 first:pt-0">
        <KeyValue label="Tier">{event.tier && <TierBadge tier={event.tier} />}</KeyValue>
        <KeyValue label={type === "filter" ? "Filter" : "Rule"}>
          {event.rule && <Code>{asText(event.rule)}</Code>}
        </KeyValue>
        <KeyValue label={event.version ? "Policy" : "Agent"}>{event.agent && <PolicyLink {...event} />}</KeyValue>
        <KeyValue label="Action">{event.action && <Code>{asText(event.action)}</Code>}</KeyValue>
        <KeyValue label="By">{asText(event.actor ?? event.role)}</KeyValue>
        <KeyValue label="Took">{given(event.duration_ms, formatDuration)}</KeyValue>
        <KeyValue label="Exit code">{event.exit_code}</KeyValue>
        <KeyValue label="Output size">{given(event.output_bytes, formatBytes)}</KeyValue>
        <KeyValue label="Tokens">{given(event.tokens, formatNumber)}</KeyValue>
        <KeyValue label="Cost">{event.cost}</KeyValue>
        <KeyValue label="User">{asText(event.user)}</KeyValue>
        <KeyValue label="Tenant">{asText(event.tenant)}</KeyValue>
        <KeyValue label="Environment">{asText(event.environment)}</KeyValue>
        <KeyValue label="Masked">{asText(masked?.join(", "))}</KeyValue>
        <KeyValue label="Cut to size">{asText(truncated?.join(", "))}</KeyValue>
        <KeyValue label="Happened">{formatDateTime(event.occurred_at)}</KeyValue>
        <KeyValue label="Stored">{formatDateTime(event.received_at)}</KeyValue>
      </KeyValueList>
      <Details summary="The event as stored" className="w-fit text-muted text-xs hover:text-ink">
        <CodeBlock code={JSON.stringify(event, null, 2)} label="the event's JSON" className="mt-2" />
      </Details>
    </div>
  );
}

const asText = (text: string | undefined) => text && <VisibleText text={text} />;
const given = (figure: number | undefined, format: (figure: number) => string) =>
  figure !== undefined && format(figure);

function PolicyLink({ agent = "", version }: StoredEvent) {
  const canOpen = useCan("agents.read");
  const name = <VisibleText text={version ? `${agent}, version ${version}` : agent} />;
  if (!canOpen) return name;
  return (
    <Link href={`${agentPath(agent)}${version ? `?version=${version}` : ""}`} className="link">
      {name}
    </Link>
  );
}

function Value({ title, value }: { title: string; value: unknown }) {
  if (value === undefined || value === "") return null;
  return (
    <Section title={title}>
      <ValueView value={value} />
    </Section>
  );
}

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div>
      <h3 className="mb-1.5 font-medium text-muted text-xs">{title}</h3>
      {children}
    </div>
  );
}
