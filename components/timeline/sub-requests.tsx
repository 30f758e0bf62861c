import { requestPath } from "@/components/shell/paths";
import { Card, CardHeader } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { VisibleText } from "@/components/ui/visible-text";
import type { LoggedRequest } from "./queries";

export function SubRequests({ requests }: { requests: LoggedRequest["sub_requests"] }) {
  if (requests.length === 0) return null;
  return (
    <Card className="shrink-0 overflow-hidden">
      <CardHeader title="Sub-agents" description="The requests that this one started." />
      <ul aria-label="Sub-agents" className="divide-y">
        {requests.map(({ request_id, agent }) => (
          <li key={request_id}>
            <Link href={requestPath(request_id)} className="block px-4 py-2.5 -outline-offset-2 hover:bg-subtle">
              <VisibleText text={agent ?? "Request"} className="block font-medium text-accent" />{" "}
              <VisibleText text={request_id} className="font-mono text-muted text-xs" />
            </Link>
          </li>
        ))}
      </ul>
    </Card>
  );
}
