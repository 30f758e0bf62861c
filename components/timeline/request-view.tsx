"use client";

import { Route, X } from "lucide-react";
import { useMemo } from "react";
import { ExportMenu } from "@/components/audit/export-menu";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Code } from "@/components/ui/code-block";
import { Sheet } from "@/components/ui/dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { formatDuration, formatNumber, plural } from "@/components/ui/format";
import { Page } from "@/components/ui/page";
import { QueryState } from "@/components/ui/query-state";
import { Segmented } from "@/components/ui/segmented";
import { useMinWidth } from "@/components/ui/use-min-width";
import { useUrlState } from "@/components/ui/use-url-state";
import { VisibleText } from "@/components/ui/visible-text";
import { EventDetail, EventTitle } from "./event-detail";
import { PlanCard } from "./plan-card";
import { type LoggedRequest, useRequest } from "./queries";
import { RequestHeader } from "./request-header";
import { notableRows, type Row, storyOf } from "./story";
import { SubRequests } from "./sub-requests";
import { Waterfall } from "./waterfall";

const MOST_PLANS = 5;
const FITS_A_SCREEN = 14;

export function RequestView({ requestId }: { requestId: string }) {
  return (
    <Page width="full" className="max-w-400">
      <QueryState query={useRequest(requestId)}>
        {(request) =>
          request ? (
            <Request requestId={requestId} request={request} />
          ) : (
            <EmptyState icon={Route} title="Nothing is logged under this request_id" titleAs="h1">
              Events for{" "}
              <Code>
                <VisibleText text={requestId} />
              </Code>{" "}
              appear here as soon as they arrive.
            </EmptyState>
          )
        }
      </QueryState>
    </Page>
  );
}

function Request({ requestId, request }: { requestId: string; request: LoggedRequest }) {
  const story = useMemo(() => storyOf(request.events), [request.events]);
  const [{ event: selectedId, show }, setUrl] = useUrlState({ event: "", show: "all" });
  const select = (event: string) => setUrl({ event });
  const hasRoom = useMinWidth("1100px");
  const { rows, plans, calls, lengthMs } = story;
  const notable = useMemo(() => notableRows(rows), [rows]);
  // A gateway or a hook begins a task with no words from its user.
  const telling = useMemo(() => rows.filter(({ event }) => event.type !== "input" || event.text), [rows]);
  const canNarrow = rows.length > FITS_A_SCREEN && notable.length > 0;
  const selected = rows.find(({ event }) => event.id === selectedId);
  const detail = selected && (
    <EventDetail key={selectedId} event={selected.event}>
      <Warnings row={selected} />
    </EventDetail>
  );

  return (
    <>
      <RequestHeader requestId={requestId} story={story} />
      {request.has_more && (
        <Callout tone="warning">This request is too long to show whole. An export holds all of it.</Callout>
      )}
      <div className="grid grid-cols-1 items-start gap-5 min-[1100px]:grid-cols-[minmax(0,1fr)_minmax(20rem,34%)]">
        <Card className="overflow-hidden">
          <CardHeader
            title="What happened"
            actions={
              <>
                {canNarrow && (
                  <Segmented
                    label="Events to show"
                    value={show}
                    onChange={(show) => setUrl({ show })}
                    options={[
                      { value: "all", label: "All" },
                      { value: "notable", label: `Notable (${formatNumber(notable.length)})` },
                    ]}
                  />
                )}
                <ExportMenu filter={{ request_id: requestId }} />
              </>
            }
            description={`${plural(calls.length, "call")} and ${plural(rows.length, "event")} in ${formatDuration(Math.round(lengthMs))}`}
          />
          <Waterfall
            rows={canNarrow && show === "notable" ? notable : telling}
            lengthMs={lengthMs}
            selectedId={selectedId}
            onSelect={select}
            followsKeys={hasRoom}
          />
        </Card>
        <div className="flex flex-col gap-5 min-[1100px]:sticky min-[1100px]:top-4 min-[1100px]:max-h-[calc(100dvh-2rem)] min-[1100px]:overflow-y-auto">
          {hasRoom && selected && (
            <section aria-label="Event details">
              <Card>
                <CardHeader
                  className="flex-nowrap items-start"
                  title={<EventTitle event={selected.event} />}
                  actions={
                    <Button variant="ghost" size="icon" aria-label="Close" onClick={() => select("")}>
                      <X />
                    </Button>
                  }
                />
                <CardBody>{detail}</CardBody>
              </Card>
            </section>
          )}
          {plans.slice(-MOST_PLANS).map((outcome) => (
            <PlanCard
              key={outcome.plan.id}
              outcome={outcome}
              title={plans.length > 1 ? `Plan ${plans.indexOf(outcome) + 1} of ${plans.length}` : "The agent's plan"}
              onSelect={select}
            />
          ))}
          <SubRequests requests={request.sub_requests} />
          {hasRoom && !selected && (
            <p className="rounded-lg border border-dashed px-4 py-6 text-center text-muted">
              Select an event to read it in full.
            </p>
          )}
        </div>
      </div>
      {!hasRoom && selected && (
        <Sheet open onOpenChange={() => select("")} title={<EventTitle event={selected.event} />}>
          <section aria-label="Event details">{detail}</section>
        </Sheet>
      )}
    </>
  );
}

function Warnings({ row: { call, isUnplanned } }: { row: Row }) {
  return (
    <>
      {call?.lacks === "decision" && <Callout tone="danger">This call ran, but no decision allowed it.</Callout>}
      {call?.lacks === "result" && <Callout>This call was allowed, and no result has arrived.</Callout>}
      {isUnplanned && <Callout tone="severe">The agent's plan did not name this tool.</Callout>}
    </>
  );
}
