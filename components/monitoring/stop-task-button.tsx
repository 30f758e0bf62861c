import { OctagonX } from "lucide-react";
import { useState } from "react";
import { useCan } from "@/components/api/viewer";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { StopDialog } from "./control-dialogs";
import { useRestrictions } from "./queries";

export function StopTaskButton({ requestId }: { requestId: string }) {
  const [isAsking, setAsking] = useState(false);
  const canStop = useCan("breaker.tighten");
  const isStopped = useRestrictions().data?.items.some(
    ({ scope, level }) => scope.request_id === requestId && level === 3,
  );
  return (
    <>
      {isStopped && <Badge tone="danger">Stopped</Badge>}
      {canStop && !isStopped && (
        <Button onClick={() => setAsking(true)}>
          <OctagonX /> Stop this task
        </Button>
      )}
      {isAsking && <StopDialog scope={{ request_id: requestId }} onClose={() => setAsking(false)} />}
    </>
  );
}
