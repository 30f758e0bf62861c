"use client";

import { useState } from "react";
import { useCan } from "@/components/api/viewer";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Field } from "@/components/ui/field";
import { formatBytes, plural } from "@/components/ui/format";
import { Input } from "@/components/ui/input";
import { QueryState } from "@/components/ui/query-state";
import { Table, TableHead, Td, Th, Tr } from "@/components/ui/table";
import { firstMonthKept, isExpired } from "@/lib/ledger/months";
import { useAuditStatus, useSetRetention } from "./queries";

const monthFormat = new Intl.DateTimeFormat("en", { month: "long", year: "numeric", timeZone: "UTC" });
const monthName = (month: string) => monthFormat.format(new Date(`${month}-01`));

export function Retention() {
  const canChange = useCan("settings.manage");
  const [isChanging, setChanging] = useState(false);
  return (
    <QueryState query={useAuditStatus()}>
      {({ retention_days: days, expired_before, months }) => (
        <Card className="overflow-hidden">
          <CardHeader
            title={days ? `Events are kept for at least ${plural(days, "day")}` : "Every event is kept"}
            description="With a limit, old events are removed a calendar month at a time, and what remains still verifies."
            actions={canChange && <Button onClick={() => setChanging(true)}>Change</Button>}
          />
          <Table label="Stored months">
            <TableHead>
              <Th>Month</Th>
              <Th numeric>On disk</Th>
            </TableHead>
            <tbody>
              {months.toReversed().map(({ month, bytes }) => (
                <Tr key={month}>
                  <Td>
                    {monthName(month)}{" "}
                    {isExpired({ month }, firstMonthKept(days)) && <Badge tone="warning">Due to go</Badge>}
                  </Td>
                  <Td numeric>{formatBytes(bytes)}</Td>
                </Tr>
              ))}
            </tbody>
          </Table>
          {expired_before && (
            <CardBody className="border-t text-muted">
              Events from before {monthName(expired_before)} have been removed.
            </CardBody>
          )}
          {isChanging && <ChangeDialog days={days} months={months} onClose={() => setChanging(false)} />}
        </Card>
      )}
    </QueryState>
  );
}

type ChangeDialogProps = { days: number | null; months: { month: string }[]; onClose: () => void };

function ChangeDialog({ days, months, onClose }: ChangeDialogProps) {
  const save = useSetRetention();
  const [typed, setTyped] = useState(String(days ?? ""));
  const wanted = typed === "" ? null : Number(typed);
  const due = months.filter((stored) => isExpired(stored, firstMonthKept(wanted)));
  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      title="How long to keep events"
      confirmLabel={due.length > 0 ? `Save, and remove ${plural(due.length, "month")}` : "Save"}
      danger={due.length > 0}
      onConfirm={() => save.mutateAsync(wanted)}
    >
      <Field label="Days" hint="Leave it empty to keep everything.">
        <Input type="number" min={1} max={36_500} value={typed} onChange={({ target }) => setTyped(target.value)} />
      </Field>
      {due.length > 0 && (
        <Callout tone="warning" className="mt-4">
          Within an hour, the events of {due.map(({ month }) => monthName(month)).join(", ")} are removed for good.
          Export them first if you need them.
        </Callout>
      )}
    </ConfirmDialog>
  );
}
