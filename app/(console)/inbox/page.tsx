import { readAhead } from "@/app/(console)/read-ahead";
import { Requires } from "@/components/api/viewer";
import { Inbox } from "@/components/inbox/inbox";
import { LIST_QUERIES } from "@/components/inbox/list-queries";

export const metadata = { title: "Inbox" };

export default async function Page() {
  const waiting = await readAhead((api, options) =>
    api("GET /api/v1/approvals", { ...options, query: LIST_QUERIES.pending }),
  );
  return (
    <Requires permission="approvals.read">
      <Inbox waiting={waiting} />
    </Requires>
  );
}
