import { Play } from "lucide-react";
import { Button, type ButtonProps } from "@/components/ui/button";
import { toast } from "@/components/ui/toast";
import { useRunSamples } from "./queries";

export function RunSamplesButton(props: ButtonProps) {
  const run = useRunSamples();
  // The first agent to be published replaces the welcome page, so the outcome is told in a toast, which outlives it.
  const start = () =>
    run
      .mutateAsync()
      .then(() => toast.success("The sample agents are running in the demo environment."), toast.failure);
  return (
    <Button pending={run.isPending} onClick={start} {...props}>
      <Play /> Run the sample agents
    </Button>
  );
}
