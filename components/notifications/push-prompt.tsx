import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Callout, errorMessage } from "@/components/ui/callout";
import { pushObstacle, usePush } from "./use-push";

const DISMISSED = "push-prompt-dismissed";

/** Offers push until it is on or declined. On an iPhone it says how to get that far. */
export default function PushPrompt({ className }: { className?: string }) {
  const [dismissed, setDismissed] = useState(() => localStorage.getItem(DISMISSED) !== null);
  const {
    devices: { data },
    turnOn,
  } = usePush();
  const obstacle = pushObstacle();
  const needsHomeScreen = isSecureContext && !("PushManager" in window) && "standalone" in navigator;
  if (dismissed || !data || data.current || (obstacle && !needsHomeScreen && !turnOn.error)) return null;

  function dismiss() {
    localStorage.setItem(DISMISSED, "");
    setDismissed(true);
  }
  const actions = (
    <div className="flex gap-2">
      {!obstacle && (
        <Button size="sm" pending={turnOn.isPending} onClick={() => turnOn.mutate(data.public_key)}>
          Turn on
        </Button>
      )}
      <Button size="sm" variant="ghost" onClick={dismiss}>
        No thanks
      </Button>
    </div>
  );
  return (
    <Callout
      tone={turnOn.error ? "danger" : "accent"}
      title="Get notified on this device"
      action={actions}
      className={className}
    >
      {turnOn.error ? errorMessage(turnOn.error) : obstacle}
    </Callout>
  );
}
