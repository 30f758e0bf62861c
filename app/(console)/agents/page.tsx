import { AgentList } from "@/components/agents/agent-list";
import { Requires } from "@/components/api/viewer";

export const metadata = { title: "Agents" };

export default function Page() {
  return (
    <Requires permission="agents.read">
      <AgentList />
    </Requires>
  );
}
