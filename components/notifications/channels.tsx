import { Plus } from "lucide-react";
import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card, CardHeader, CardNote } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { QueryState } from "@/components/ui/query-state";
import { NOTICE_KINDS } from "@/lib/contracts/notice-kinds";
import type { Channel } from "@/lib/contracts/notifications";
import { EditChannelDialog, NewChannelDialog } from "./channel-dialogs";
import { CHANNEL_LABELS } from "./labels";
import { useChannels, useRemoveChannel, useSendTest } from "./queries";

export function Channels() {
  const [adding, setAdding] = useState(false);
  return (
    <Card>
      <CardHeader
        title="Channels"
        description="Chat, email and webhooks for everyone. A notice carries a link, and no arguments or secrets."
        actions={
          <Button onClick={() => setAdding(true)}>
            <Plus /> Add channel
          </Button>
        }
      />
      <QueryState query={useChannels()} empty={<CardNote>There are no channels yet.</CardNote>}>
        {({ items }) => (
          <ul aria-label="Channels" className="divide-y">
            {items.map((channel) => (
              <ChannelRow key={channel.id} channel={channel} />
            ))}
          </ul>
        )}
      </QueryState>
      {adding && <NewChannelDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}

function ChannelRow({ channel }: { channel: Channel }) {
  const { id, name, type, host, kinds, enabled, failure } = channel;
  const [dialog, setDialog] = useState<"edit" | "remove">();
  const close = () => setDialog(undefined);
  const test = useSendTest("POST /api/v1/notifications/channels/{id}/test", id);
  const remove = useRemoveChannel(id);
  const [tone, status] = !enabled
    ? (["neutral", "Off"] as const)
    : failure
      ? (["danger", "Failing"] as const)
      : (["success", "On"] as const);
  return (
    <li className="flex flex-wrap items-center gap-2 px-4 py-2.5">
      <div className="wrap-anywhere min-w-0 grow basis-56">
        <span className="mr-2 font-medium">{name}</span>
        <Badge dot tone={tone}>
          {status}
        </Badge>
        <p className="text-muted text-xs">
          {CHANNEL_LABELS[type]} · {host} ·{" "}
          {kinds.length < NOTICE_KINDS.length
            ? `${kinds.length} of ${NOTICE_KINDS.length} kinds of notice`
            : "all notices"}
        </p>
        {failure && <p className="text-deny text-xs">{failure}</p>}
      </div>
      <div className="flex gap-2">
        <Button size="sm" aria-label={`Test ${name}`} pending={test.isPending} onClick={() => test.mutate()}>
          Test
        </Button>
        <Button size="sm" aria-label={`Edit ${name}`} onClick={() => setDialog("edit")}>
          Edit
        </Button>
        <Button size="sm" aria-label={`Remove ${name}`} onClick={() => setDialog("remove")}>
          Remove
        </Button>
      </div>
      {dialog === "edit" && <EditChannelDialog channel={channel} onClose={close} />}
      {dialog === "remove" && (
        <ConfirmDialog
          open
          danger
          onOpenChange={close}
          title={`Remove ${name}?`}
          description="Notices that it has not sent yet are dropped."
          confirmLabel="Remove"
          onConfirm={() => remove.mutateAsync()}
        />
      )}
    </li>
  );
}
