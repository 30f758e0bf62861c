"use client";

import { Download, ShieldCheck, Upload } from "lucide-react";
import { useRef } from "react";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/viewer";
import { Button, buttonStyles } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Code } from "@/components/ui/code-block";
import { CopyButton } from "@/components/ui/copy-button";
import { formatNumber, plural } from "@/components/ui/format";
import { KeyValue, KeyValueList } from "@/components/ui/key-value";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { VisibleText } from "@/components/ui/visible-text";
import type { Verification } from "@/lib/contracts/audit-review";
import { useAuditStatus, useVerification } from "./queries";

const FAULTS_SHOWN = 10;

export function VerificationCard() {
  const canVerify = useCan("audit.export");
  const verification = useVerification();
  const picker = useRef<HTMLInputElement>(null);
  return (
    <Card>
      <CardHeader
        title="Has anything been changed?"
        description="Verifying recomputes every event's hash and every checkpoint's signature."
        actions={
          canVerify && (
            <Button variant="primary" pending={verification.isPending} onClick={() => verification.mutate(undefined)}>
              <ShieldCheck />
              Verify the log
            </Button>
          )
        }
      />
      <CardBody className="flex flex-col gap-4">
        <div role="status" className="empty:hidden">
          {verification.data && <Verdict verdict={verification.data} kept={verification.variables?.name} />}
        </div>
        <ErrorCallout error={verification.error} />
        <QueryState query={useAuditStatus()}>
          {({ checkpoint, fingerprint }) => (
            <KeyValueList className="items-center">
              <KeyValue label="Last checkpoint">
                {checkpoint && (
                  <>
                    Number {formatNumber(checkpoint.number)}, signed <RelativeTime time={checkpoint.time} />
                  </>
                )}
              </KeyValue>
              <KeyValue label="Root fingerprint">
                <span className="flex items-center gap-1">
                  <Code>{fingerprint}</Code>
                  <CopyButton text={fingerprint} label="Copy the fingerprint" />
                </span>
              </KeyValue>
            </KeyValueList>
          )}
        </QueryState>
      </CardBody>
      <div className="flex flex-wrap items-center gap-2 border-t px-4 py-3 max-md:*:grow">
        <p className="flex-1 basis-72 text-muted text-xs">
          Keep a checkpoint where this database's admins can't reach it. Only that can show that the log was rolled
          back.
        </p>
        <a
          href={api.url("GET /api/v1/audit/checkpoint")}
          download="gatehouse-checkpoint.json"
          className={buttonStyles({ size: "sm" })}
        >
          <Download />
          Download a checkpoint
        </a>
        {canVerify && (
          <Button size="sm" disabled={verification.isPending} onClick={() => picker.current?.click()}>
            <Upload />
            Verify against a kept one
          </Button>
        )}
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ target }) => {
            if (target.files?.[0]) verification.mutate(target.files[0]);
            target.value = "";
          }}
        />
      </div>
    </Card>
  );
}

function Verdict({
  verdict: { ok, events, checkpoints, faults, fault_count },
  kept,
}: {
  verdict: Verification;
  kept?: string;
}) {
  if (ok) {
    return (
      <Callout tone="success" title="The log is intact">
        {plural(events, "event")} and {plural(checkpoints, "checkpoint")} were recomputed
        {kept && `, and they agree with ${kept}`}.
      </Callout>
    );
  }
  return (
    <Callout tone="danger" title={`The log is not intact: ${plural(fault_count, "fault")}, oldest first`}>
      <ol className="mt-1 flex list-decimal flex-col gap-1 pl-5">
        {[...new Set(faults.slice(0, FAULTS_SHOWN).map(({ message }) => message))].map((message) => (
          <li key={message}>
            <VisibleText text={message} />
          </li>
        ))}
      </ol>
    </Callout>
  );
}
