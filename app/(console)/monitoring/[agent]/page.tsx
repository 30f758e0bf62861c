import { Requires } from "@/components/api/viewer";
import { Monitoring } from "@/components/monitoring/monitoring";

type Props = { params: Promise<{ agent: string }> };

export async function generateMetadata({ params }: Props) {
  return { title: `Monitoring ${decodeURIComponent((await params).agent)}` };
}

export default async function Page({ params }: Props) {
  return (
    <Requires permission="monitoring.read">
      <Monitoring agent={decodeURIComponent((await params).agent)} />
    </Requires>
  );
}
