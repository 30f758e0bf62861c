import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { FewNames } from "@/components/ui/few-names";
import { RelativeTime, useClock } from "@/components/ui/relative-time";
import { Table, TableHead, Td, Th, Tr } from "@/components/ui/table";
import { toast } from "@/components/ui/toast";
import { useSearchedList } from "@/components/ui/use-searched-list";
import type { KeySummary } from "@/lib/contracts/access";
import { ROLE_DETAILS } from "@/lib/contracts/roles";
import type { KeyKind } from "./queries";
import { RotateKeyDialog } from "./rotate-key-dialog";

type KeyTableProps = {
  label: string;
  kind: KeyKind;
  keys: KeySummary[];
  consequence: string;
  revoke: (id: string) => Promise<unknown>;
};

/** Lists runtime keys or personal tokens. */
export function KeyTable({ label, kind, keys, consequence, revoke }: KeyTableProps) {
  const [revoking, setRevoking] = useState<KeySummary>();
  const [rotating, setRotating] = useState<KeySummary>();
  const { shown, search, rest } = useSearchedList(
    keys.toSorted((a, b) => Number(Boolean(a.revoked_at)) - Number(Boolean(b.revoked_at))),
    {
      of: label.toLowerCase(),
      textsOf: ({ name, hint, environment, agents }) => [name, hint, environment, ...agents],
      first: 20,
    },
  );
  return (
    <>
      {search}
      <Table label={label}>
        <TableHead>
          <Th>Name</Th>
          <Th className="max-md:hidden">Status</Th>
          <Th className="max-md:hidden">Last used</Th>
          <Th className="max-md:hidden">Expires</Th>
          <Th>
            <span className="sr-only">Actions</span>
          </Th>
        </TableHead>
        <tbody>
          {shown.map((key) => (
            <KeyRow key={key.id} summary={key} onRotate={() => setRotating(key)} onRevoke={() => setRevoking(key)} />
          ))}
        </tbody>
      </Table>
      {rest}
      {rotating && <RotateKeyDialog kind={kind} summary={rotating} onClose={() => setRotating(undefined)} />}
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

function KeyRow({ summary, onRotate, onRevoke }: { summary: KeySummary; onRotate: () => void; onRevoke: () => void }) {
  const { name, hint, roles, agents, environment, revoked_at, expires_at, last_used_at } = summary;
  const expired = useClock((now) => expires_at !== null && Date.parse(expires_at) <= now);
  const ended = revoked_at ? "Revoked" : expired && "Expired";
  return (
    <Tr>
      <Td className="wrap-anywhere py-2.5">
        <span className="mr-2 font-medium">{name}</span> <span className="font-mono text-muted text-xs">{hint}</span>
        <p className="text-muted text-xs">
          {environment ? (
            <>
              <FewNames names={agents} /> in {environment}
            </>
          ) : (
            roles.map((role) => ROLE_DETAILS[role].label).join(", ")
          )}
        </p>
        {!ended && (
          <p className="text-muted text-xs md:hidden">
            {last_used_at ? (
              <>
                Used <RelativeTime time={last_used_at} />
              </>
            ) : (
              "Never used"
            )}
            {expires_at && (
              <>
                , expires <RelativeTime time={expires_at} />
              </>
            )}
          </p>
        )}
      </Td>
      <Td className="max-md:hidden">
        <Badge dot tone={ended ? "neutral" : "success"}>
          {ended || "Active"}
        </Badge>
      </Td>
      <Td className="whitespace-nowrap text-muted max-md:hidden">
        {last_used_at ? <RelativeTime time={last_used_at} /> : "Never"}
      </Td>
      <Td className="whitespace-nowrap text-muted max-md:hidden">
        {revoked_at ? "–" : expires_at ? <RelativeTime time={expires_at} /> : "Never"}
      </Td>
      <Td className="w-0">
        {ended && <Badge className="md:hidden">{ended}</Badge>}
        {!ended && (
          <div className="flex gap-1.5 max-md:flex-col max-md:py-1.5">
            <Button size="sm" aria-label={`Rotate ${name}`} onClick={onRotate}>
              Rotate
            </Button>
            <Button size="sm" aria-label={`Revoke ${name}`} onClick={onRevoke}>
              Revoke
            </Button>
          </div>
        )}
      </Td>
    </Tr>
  );
}
