import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { Dialog } from "@/components/ui/dialog";

type SecretDialogProps = { title: string; label: string; secret: string; onClose: () => void; children: ReactNode };

export function SecretDialog({ title, label, secret, onClose, children }: SecretDialogProps) {
  const done = (
    <Button variant="primary" onClick={onClose}>
      Done
    </Button>
  );
  return (
    <Dialog open onOpenChange={onClose} sticky title={title} description={children} footer={done}>
      <CodeBlock code={secret} label={label} />
      <Callout tone="warning" className="mt-3">
        Copy it now. It is not shown again.
      </Callout>
    </Dialog>
  );
}
