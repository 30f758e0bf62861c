"use client";

import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { QueryState } from "@/components/ui/query-state";
import { KeyTable } from "./key-table";
import { NewKeyDialog } from "./new-key-dialog";
import { useKeys, useRevokeKey } from "./queries";

export function RuntimeKeys() {
  const [creating, setCreating] = useState(false);
  const revoke = useRevokeKey();
  return (
    <Card>
      <CardHeader
        title="Runtime keys"
        description="A key acts only for its own agents. It can never approve, publish or read the log."
        actions={
          <Button variant="primary" onClick={() => setCreating(true)}>
            <Plus /> New key
          </Button>
        }
      />
      <QueryState
        query={useKeys()}
        empty={
          <EmptyState icon={KeyRound} title="No keys yet">
            The SDK, the MCP gateway and hooks each connect with one.
          </EmptyState>
        }
      >
        {({ items }) => (
          <KeyTable
            label="Runtime keys"
            kind="keys"
            keys={items}
            consequence="Runtimes that use it will deny every call."
            revoke={revoke.mutateAsync}
          />
        )}
      </QueryState>
      {creating && <NewKeyDialog onClose={() => setCreating(false)} />}
    </Card>
  );
}
