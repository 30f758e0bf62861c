import { Badge } from "@/components/ui/badge";
import { Card, CardHeader, CardNote } from "@/components/ui/card";
import { plural } from "@/components/ui/format";
import { LoadMore } from "@/components/ui/load-more";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { Segmented } from "@/components/ui/segmented";
import { Table, TableHead, Td, Th, Tr } from "@/components/ui/table";
import { useUrlState } from "@/components/ui/use-url-state";
import { VisibleText } from "@/components/ui/visible-text";
import type { Delivery } from "@/lib/contracts/notifications";
import { useDeliveries } from "./queries";

const LOOKS = {
  pending: { tone: "warning", label: "Waiting" },
  sent: { tone: "success", label: "Sent" },
  failed: { tone: "danger", label: "Failed" },
  skipped: { tone: "neutral", label: "Skipped" },
} as const;

const FILTERS = [
  { value: "", label: "All" },
  { value: "pending", label: "Waiting" },
  { value: "failed", label: "Failed" },
] as const;

export function DeliveryLog() {
  const [filters, setFilters] = useUrlState({ status: "" });
  const status = FILTERS.find(({ value }) => value === filters.status)?.value ?? "";
  const deliveries = useDeliveries(status || undefined);
  return (
    <Card>
      <CardHeader
        title="Delivery log"
        description="The last 30 days."
        actions={
          <Segmented label="Status" options={FILTERS} value={status} onChange={(status) => setFilters({ status })} />
        }
      />
      <QueryState
        query={deliveries}
        empty={<CardNote>{status ? "There are none." : "Nothing has been sent yet."}</CardNote>}
      >
        {({ pages }) => (
          <Table label="Deliveries">
            <TableHead>
              <Th>Notice</Th>
              <Th>Status</Th>
              <Th className="max-md:hidden">When</Th>
            </TableHead>
            <tbody>
              {pages
                .flatMap(({ items }) => items)
                .map((delivery) => (
                  <DeliveryRow key={delivery.id} delivery={delivery} />
                ))}
            </tbody>
          </Table>
        )}
      </QueryState>
      <LoadMore query={deliveries} />
    </Card>
  );
}

function DeliveryRow({ delivery }: { delivery: Delivery }) {
  const { title, destination, recipient, status, attempts, detail, created_at, next_attempt_at } = delivery;
  return (
    <Tr>
      <Td className="wrap-anywhere py-2.5">
        <VisibleText text={title} />
        <p className="text-muted text-xs">
          To {recipient ? `${recipient} (${destination})` : destination}
          {attempts > 1 && ` · ${plural(attempts, "attempt")}`}
          <span className="md:hidden">
            {" "}
            · <RelativeTime time={created_at} />
          </span>
        </p>
        {detail && (
          <p className="text-xs">
            {detail}{" "}
            {next_attempt_at && (
              <span className="text-muted">
                Next try <RelativeTime time={next_attempt_at} />.
              </span>
            )}
          </p>
        )}
      </Td>
      <Td className="w-0">
        <Badge dot tone={LOOKS[status].tone}>
          {LOOKS[status].label}
        </Badge>
      </Td>
      <Td className="w-0 whitespace-nowrap text-muted max-md:hidden">
        <RelativeTime time={created_at} />
      </Td>
    </Tr>
  );
}
