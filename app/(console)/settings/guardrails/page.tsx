import { GuardrailSettings } from "@/components/agents/settings/guardrails";
import { Requires } from "@/components/api/viewer";

export const metadata = { title: "Guardrails" };

export default function Page() {
  return (
    <Requires permission="agents.read">
      <GuardrailSettings />
    </Requires>
  );
}
