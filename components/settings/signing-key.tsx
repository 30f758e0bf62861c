"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Code } from "@/components/ui/code-block";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { KeyValue, KeyValueList } from "@/components/ui/key-value";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { toast } from "@/components/ui/toast";
import { useRotateSigningKey, useSigningKey } from "./queries";

export function SigningKey() {
  const [confirming, setConfirming] = useState(false);
  const rotate = useRotateSigningKey();
  return (
    <Card>
      <CardHeader
        title="Signing key"
        description="Signs policies and the audit log. Runtimes and auditors trust the root key that certifies it."
        actions={<Button onClick={() => setConfirming(true)}>Rotate the signing key</Button>}
      />
      <QueryState query={useSigningKey()}>
        {({ root_fingerprint, created_at }) => (
          <CardBody>
            <KeyValueList>
              <KeyValue label="Root fingerprint">
                <Code>{root_fingerprint}</Code>
              </KeyValue>
              <KeyValue label="Signing key made">
                <RelativeTime time={created_at} />
              </KeyValue>
            </KeyValueList>
          </CardBody>
        )}
      </QueryState>
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title="Rotate the signing key?"
        description="Runtimes need no change, and stop accepting the old key. Earlier exports still verify."
        confirmLabel="Rotate"
        onConfirm={async () => {
          await rotate.mutateAsync(undefined);
          toast.success("The signing key is rotated.");
        }}
      />
    </Card>
  );
}
