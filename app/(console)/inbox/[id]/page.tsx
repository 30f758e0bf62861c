import { readAhead } from "@/app/(console)/read-ahead";
import { Requires } from "@/components/api/viewer";
import { Inbox } from "@/components/inbox/inbox";

export const metadata = { title: "Inbox" };

export default async function Page(props: { params: Promise<{ id: string }> }) {
  const params = await props.params;
  const linked = await readAhead((api, options) => api("GET /api/v1/approvals/{id}", { ...options, params }));
  // An answered one names dates, which only the browser can give in its own zone.
  return (
    <Requires permission="approvals.read">
      <Inbox linked={linked?.status === "pending" ? linked : undefined} />
    </Requires>
  );
}
