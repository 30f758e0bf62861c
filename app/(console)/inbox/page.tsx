import { Requires } from "@/components/api/viewer";
import { Inbox } from "@/components/inbox/inbox";

export const metadata = { title: "Inbox" };

export default function Page() {
  return (
    <Requires permission="approvals.read">
      <Inbox />
    </Requires>
  );
}
