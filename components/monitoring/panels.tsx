import type { ReactNode } from "react";
import { useCan } from "@/components/api/viewer";
import { auditPath } from "@/components/shell/paths";
import { Card, CardHeader, CardNote } from "@/components/ui/card";
import { formatDuration, formatNumber } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { RelativeTime } from "@/components/ui/relative-time";
import { StatTile } from "@/components/ui/stat-tile";
import { rowLink, Table, TableHead, Td, Th, Tr } from "@/components/ui/table";
import { VisibleText } from "@/components/ui/visible-text";
import type { Dashboard } from "@/lib/contracts/dashboards";
import type { Filters } from "./metrics";

type PanelProps = { dashboard: Dashboard; filters?: Filters };

export function ApprovalQueue({ dashboard: { approvals } }: PanelProps) {
  const { pending, oldest_at, median_wait_ms: median, p95_wait_ms: slow } = approvals;
  return (
    <div className="grid grid-cols-2 gap-3">
      <StatTile
        label="Waiting for approval"
        value={pending}
        href={useCan("approvals.read") ? "/inbox" : undefined}
        hint={
          oldest_at ? (
            <>
              The oldest came <RelativeTime time={oldest_at} />
            </>
          ) : (
            "The queue is empty"
          )
        }
      />
      <StatTile
        label="Median wait"
        value={median === null ? "–" : formatDuration(median)}
        hint={slow === null ? "None was answered in this range" : `95% within ${formatDuration(slow)}`}
      />
    </div>
  );
}

function Panel({
  title,
  empty,
  head,
  children,
}: {
  title: string;
  empty: string;
  head: ReactNode;
  children: ReactNode[];
}) {
  return (
    <Card>
      <CardHeader title={title} />
      {children.length === 0 ? (
        <CardNote>{empty}</CardNote>
      ) : (
        <Table label={title}>
          <TableHead>{head}</TableHead>
          <tbody>{children}</tbody>
        </Table>
      )}
    </Card>
  );
}

function Named({ name, detail, filters }: { name: string; detail: string; filters?: Filters }) {
  const text = <VisibleText text={name} />;
  return (
    <Td className="wrap-anywhere">
      {filters ? (
        <Link href={auditPath(filters)} className={rowLink}>
          {text}
        </Link>
      ) : (
        text
      )}
      <p className="text-muted text-xs">
        <VisibleText text={detail} />
      </p>
    </Td>
  );
}

export function TopDenials({ dashboard, filters }: PanelProps) {
  return (
    <Panel
      title="Top denials"
      empty="Nothing was denied in this range."
      head={
        <>
          <Th>Tool and rule</Th>
          <Th numeric>Denied</Th>
        </>
      }
    >
      {dashboard.top_denials.map(({ agent, tool, rule, count }) => (
        <Tr key={`${agent} ${tool} ${rule}`}>
          <Named
            name={tool}
            detail={[agent, rule].filter(Boolean).join(" · ")}
            filters={filters && { ...filters, agent, tool, rule, type: "decision", outcome: "deny" }}
          />
          <Td numeric>{formatNumber(count)}</Td>
        </Tr>
      ))}
    </Panel>
  );
}

export function FirstUses({ dashboard, filters }: PanelProps) {
  return (
    <Panel
      title="First uses"
      empty="No tool or host was new in this range."
      head={
        <>
          <Th>Tool or host</Th>
          <Th numeric>First used</Th>
        </>
      }
    >
      {dashboard.first_uses.map(({ agent, kind, name, at }) => (
        <Tr key={`${agent} ${kind} ${name}`}>
          <Named
            name={name}
            detail={`${agent} · ${kind}`}
            filters={filters && { ...filters, agent, type: "decision", [kind === "tool" ? "tool" : "text"]: name }}
          />
          <Td numeric className="whitespace-nowrap text-muted">
            <RelativeTime time={at} />
          </Td>
        </Tr>
      ))}
    </Panel>
  );
}
