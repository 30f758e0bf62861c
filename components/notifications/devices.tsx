import { Bell } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Card, CardHeader, CardNote } from "@/components/ui/card";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import type { Device } from "@/lib/contracts/notifications";
import { useRemoveDevice, useSendTest } from "./queries";
import { pushObstacle, usePush } from "./use-push";

export function Devices() {
  const { devices, turnOn } = usePush();
  const { data } = devices;
  const obstacle = pushObstacle();
  const empty = (
    <CardNote>
      Push is off on all your devices. It needs HTTPS, and on an iPhone or iPad, Gatehouse added to the Home Screen.
    </CardNote>
  );
  return (
    <Card>
      <CardHeader
        title="Push to your devices"
        description="Hear of what you can act on, even with Gatehouse closed. A tap opens it, and never approves."
        actions={
          data &&
          !data.current &&
          !obstacle && (
            <Button variant="primary" pending={turnOn.isPending} onClick={() => turnOn.mutate(data.public_key)}>
              <Bell /> Turn on for this device
            </Button>
          )
        }
      />
      {obstacle ? (
        <Callout tone="warning" className="mx-4 mt-4">
          {obstacle}
        </Callout>
      ) : (
        <ErrorCallout error={turnOn.error} className="mx-4 mt-4" />
      )}
      <QueryState query={devices} empty={empty}>
        {({ items, current }) => (
          <ul aria-label="Devices" className="divide-y">
            {items.map((device) => (
              <DeviceRow key={device.id} device={device} isCurrent={device.id === current?.id} />
            ))}
          </ul>
        )}
      </QueryState>
    </Card>
  );
}

function DeviceRow({ device: { id, name, created_at }, isCurrent }: { device: Device; isCurrent: boolean }) {
  const test = useSendTest("POST /api/v1/me/devices/{id}/test", id);
  const remove = useRemoveDevice(id);
  return (
    <li className="flex flex-wrap items-center gap-2 px-4 py-2.5">
      <div className="wrap-anywhere min-w-0 grow basis-56">
        <span className="mr-2 font-medium">{name}</span>
        {isCurrent && <Badge tone="accent">This device</Badge>}
        <p className="text-muted text-xs">
          Added <RelativeTime time={created_at} />
        </p>
      </div>
      <div className="flex gap-2">
        <Button size="sm" aria-label={`Test ${name}`} pending={test.isPending} onClick={() => test.mutate()}>
          Test
        </Button>
        <Button size="sm" aria-label={`Remove ${name}`} pending={remove.isPending} onClick={() => remove.mutate()}>
          Remove
        </Button>
      </div>
    </li>
  );
}
