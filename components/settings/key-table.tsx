import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { RelativeTime, useClock } from "@/components/ui/relative-time";
import { Table, TableHead, Td, Th, Tr } from "@/components/ui/table";
import { toast } from "@/components/ui/toast";
import type { KeySummary } from "@/lib/contracts/access";

type KeyTableProps = {
  label: string;
  keys: KeySummary[];
  consequence: string;
  revoke: (id: string) => Promise<unknown>;
};

/** Lists runtime keys or personal tokens. */
export function KeyTable({ label, keys, consequence, revoke }: KeyTableProps) {
  const [revoking, setRevoking] = useState<KeySummary>();
  return (
    <>
      <Table label={label}>
        <TableHead>
          <Th>Name</Th>
          <Th>Status</Th>
          <Th className="max-md:hidden">Last used</Th>
          <Th className="max-md:hidden">Expires</Th>
          <Th>
            <span className="sr-only">Actions</span>
          </Th>
        </TableHead>
        <tbody>
          {keys.map((key) => (
            <KeyRow key={key.id} summary={key} onRevoke={() => setRevoking(key)} />
          ))}
        </tbody>
      </Table>
      {revoking && (
        <ConfirmDialog
          open
          danger
          onOpenChange={() => setRevoking(undefined)}
          title={`Revoke ${revoking.name}?`}
          description={`${consequence} This can't be undone.`}
          confirmLabel="Revoke"
          onConfirm={async () => {
            await revoke(revoking.id);
            toast.success(`Revoked ${revoking.name}.`);
          }}
        />
      )}
    </>
  );
}

function KeyRow({ summary, onRevoke }: { summary: KeySummary; onRevoke: () => void }) {
  const { name, hint, agents, environment, revoked_at, expires_at, last_used_at } = summary;
  const expired = useClock((now) => expires_at !== null && Date.parse(expires_at) <= now);
  const ended = revoked_at ? "Revoked" : expired && "Expired";
  return (
    <Tr>
      <Td className="wrap-anywhere py-2.5">
        <span className="mr-2 font-medium">{name}</span> <span className="font-mono text-muted text-xs">{hint}</span>
        {environment && (
          <p className="text-muted text-xs">
            {agents.join(", ")} in {environment}
          </p>
        )}
      </Td>
      <Td>
        <Badge dot tone={ended ? "neutral" : "success"}>
          {ended || "Active"}
        </Badge>
      </Td>
      <Td className="whitespace-nowrap text-muted max-md:hidden">
        {last_used_at ? <RelativeTime time={last_used_at} /> : "Never"}
      </Td>
      <Td className="whitespace-nowrap text-muted max-md:hidden">
        {expires_at ? <RelativeTime time={expires_at} /> : "Never"}
      </Td>
      <Td className="w-0">
        {!ended && (
          <Button size="sm" aria-label={`Revoke ${name}`} onClick={onRevoke}>
            Revoke
          </Button>
        )}
      </Td>
    </Tr>
  );
}
