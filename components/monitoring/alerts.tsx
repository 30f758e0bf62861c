import { useState } from "react";
import { useCan } from "@/components/api/viewer";
import { auditPath } from "@/components/shell/paths";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card, CardHeader, CardNote } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { Textarea } from "@/components/ui/input";
import { Link } from "@/components/ui/link";
import { LoadMore } from "@/components/ui/load-more";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { Segmented } from "@/components/ui/segmented";
import { toast } from "@/components/ui/toast";
import { VisibleText } from "@/components/ui/visible-text";
import { monitoringPath } from "@/lib/contracts/controls";
import type { Alert } from "@/lib/contracts/monitoring";
import { useAlerts, useUpdateAlert } from "./queries";
import { ExpectedCheckbox } from "./restrictions";

const VIEWS = [
  { value: "unresolved", label: "Unresolved" },
  { value: "resolved", label: "Resolved" },
] as const;

const STATUS_LOOKS = {
  open: { tone: "warning", label: "Open" },
  acknowledged: { tone: "accent", label: "Acknowledged" },
  resolved: { tone: "neutral", label: "Resolved" },
} as const;

export function Alerts({ agent }: { agent?: string }) {
  const [status, setStatus] = useState<(typeof VIEWS)[number]["value"]>("unresolved");
  const alerts = useAlerts({ agent, status });
  return (
    <Card role="region" aria-label="Alerts">
      <CardHeader
        title="Alerts"
        actions={<Segmented label="Alerts to show" value={status} onChange={setStatus} options={VIEWS} />}
      />
      <QueryState
        query={alerts}
        loading={<CardNote>Loading…</CardNote>}
        empty={<CardNote>There are no {status} alerts.</CardNote>}
      >
        {({ pages }) => (
          <ul className="divide-y">
            {pages.flatMap(({ items }) =>
              items.map((alert) => <AlertRow key={alert.id} alert={alert} isOnItsPage={Boolean(agent)} />),
            )}
          </ul>
        )}
      </QueryState>
      <LoadMore query={alerts} />
    </Card>
  );
}

function AlertRow({ alert, isOnItsPage }: { alert: Alert; isOnItsPage: boolean }) {
  const { id, environment, agent, kind, title, text, status, started_at, last_seen_at, note } = alert;
  const update = useUpdateAlert(id);
  const [isResolving, setResolving] = useState(false);
  const canAct = useCan("breaker.tighten");
  const canTeach = useCan("breaker.restore");
  const canReadLog = useCan("audit.read");
  const by = status === "resolved" ? alert.resolved_by : status === "acknowledged" && alert.acknowledged_by;
  const events = auditPath({ environment, agent, from: started_at, to: last_seen_at });
  return (
    <li className="flex flex-wrap items-start gap-x-4 gap-y-2 px-4 py-3">
      <div className="wrap-anywhere flex min-w-0 flex-1 basis-64 flex-col gap-1">
        <p className="font-medium">
          <Badge tone={STATUS_LOOKS[status].tone}>{STATUS_LOOKS[status].label}</Badge> <VisibleText text={title} />
        </p>
        <p>
          <VisibleText text={text} />
        </p>
        <p className="text-muted text-xs">
          {environment} · <RelativeTime time={started_at} />
          <VisibleText
            text={["", by && `${status} by ${by}`, note].filter((part, index) => part || !index).join(" · ")}
          />
          {agent && !isOnItsPage && (
            <>
              {" · "}
              <Link href={monitoringPath(environment, agent)} className="link">
                Open {agent}
              </Link>
            </>
          )}
          {canReadLog && (
            <>
              {" · "}
              <Link href={events} className="link">
                See the events
              </Link>
            </>
          )}
        </p>
      </div>
      {canAct && status !== "resolved" && (
        <div className="flex gap-2 max-md:w-full max-md:*:flex-1">
          {status === "open" && (
            <Button
              size="sm"
              pending={update.isPending && !isResolving}
              onClick={() => update.mutate({ status: "acknowledged" }, { onError: toast.failure })}
            >
              Acknowledge
            </Button>
          )}
          <Button size="sm" onClick={() => setResolving(true)}>
            Resolve
          </Button>
        </div>
      )}
      <ConfirmDialog
        open={isResolving}
        onOpenChange={setResolving}
        title="Resolve this alert?"
        description={kind === "breaker" && "A restriction that is in force stays until it is restored."}
        confirmLabel="Resolve"
        onConfirm={(values) =>
          update.mutateAsync({
            status: "resolved",
            note: textOf(values, "note"),
            expected: values.has("expected") || undefined,
          })
        }
      >
        <Field label="Note (optional)">
          <Textarea name="note" maxLength={1000} />
        </Field>
        {canTeach && kind === "breaker" && <ExpectedCheckbox />}
      </ConfirmDialog>
    </li>
  );
}
