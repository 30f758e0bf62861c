import { AgentPage } from "@/components/agents/agent-page";
import { Requires } from "@/components/api/viewer";

type Props = { params: Promise<{ name: string }> };

export async function generateMetadata({ params }: Props) {
  return { title: decodeURIComponent((await params).name) };
}

export default async function Page({ params }: Props) {
  return (
    <Requires permission="agents.read">
      <AgentPage agent={decodeURIComponent((await params).name)} />
    </Requires>
  );
}
