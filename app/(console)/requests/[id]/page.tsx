import { Requires } from "@/components/api/viewer";
import { RequestView } from "@/components/timeline/request-view";

export const metadata = { title: "Request" };

export default async function RequestPage({ params }: { params: Promise<{ id: string }> }) {
  const id = decodeURIComponent((await params).id);
  return (
    <Requires permission="requests.read">
      <RequestView key={id} requestId={id} />
    </Requires>
  );
}
