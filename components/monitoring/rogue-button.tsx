import { Flame } from "lucide-react";
import { useRouter } from "next/navigation";
import { Button } from "@/components/ui/button";
import { toast } from "@/components/ui/toast";
import { monitoringPath } from "@/lib/contracts/controls";
import { useGoRogue } from "./queries";

export function RogueButton() {
  const router = useRouter();
  const rogue = useGoRogue();
  const start = () =>
    rogue.mutateAsync().then(({ agent }) => {
      toast.info("A sample agent is looping. Watch the breaker contain it, which takes about a minute.");
      router.push(`${monitoringPath("demo", agent)}&range=1h`);
    }, toast.failure);
  return (
    <Button pending={rogue.isPending} onClick={start}>
      <Flame /> Go rogue
    </Button>
  );
}
