import { ArrowDown } from "lucide-react";
import { Card, CardHeader, CardNote } from "@/components/ui/card";
import { formatCompact, formatNumber, formatPercent } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { rowLink, Table, TableHead, Td, Th, Tr } from "@/components/ui/table";
import { useSearchedList } from "@/components/ui/use-searched-list";
import { useUrlState } from "@/components/ui/use-url-state";
import { compareNames } from "@/lib/contracts/compare-names";
import { monitoringPath } from "@/lib/contracts/controls";
import type { Dashboard } from "@/lib/contracts/dashboards";

type Totals = Dashboard["agents"][number];
type Column = {
  title: string;
  of(totals: Totals): number | undefined;
  format(figure: number): string;
  className?: string;
};

const SHOWN_AT_FIRST = 10;
const COLUMNS: Column[] = [
  { title: "Calls", of: ({ calls }) => calls, format: formatNumber },
  { title: "Denied", of: ({ calls, denied }) => (calls > 0 ? denied / calls : undefined), format: formatPercent },
  { title: "Errors", of: ({ errors }) => errors, format: formatNumber, className: "max-md:hidden" },
  { title: "Tokens", of: ({ tokens }) => tokens, format: formatCompact, className: "max-md:hidden" },
];

export function AgentTotals({ dashboard: { agents, environment }, range }: { dashboard: Dashboard; range: string }) {
  const [{ by, order }, set] = useUrlState({ by: "Calls", order: "descending" });
  const isRising = order === "ascending";
  const rank = (totals: Totals) => COLUMNS.find(({ title }) => title === by)?.of(totals) ?? 0;
  const { shown, search, rest } = useSearchedList(
    agents.toSorted((a, b) => (isRising ? -1 : 1) * (rank(b) - rank(a)) || compareNames(a.name, b.name)),
    { of: "agents", textsOf: ({ name }) => [name], first: SHOWN_AT_FIRST },
  );
  return (
    <Card>
      <CardHeader title="Agents" />
      {agents.length === 0 ? (
        <CardNote>No agent is published in this environment.</CardNote>
      ) : (
        <>
          {search}
          <Table label="Agents">
            <TableHead>
              <Th>Agent</Th>
              {COLUMNS.map(({ title, className }) => (
                <Th
                  key={title}
                  numeric
                  className={className}
                  aria-sort={title !== by ? undefined : isRising ? "ascending" : "descending"}
                >
                  <button
                    type="button"
                    className="touch-target inline-flex items-center gap-1 hover:text-ink"
                    onClick={() => set({ by: title, order: title === by && !isRising ? "ascending" : undefined })}
                  >
                    {title === by && <ArrowDown className={isRising ? "size-3 rotate-180" : "size-3"} />}
                    {title}
                  </button>
                </Th>
              ))}
            </TableHead>
            <tbody>
              {shown.map((totals) => (
                <Tr key={totals.name}>
                  <Td className="wrap-anywhere">
                    <Link href={`${monitoringPath(environment, totals.name)}&range=${range}`} className={rowLink}>
                      {totals.name}
                    </Link>
                  </Td>
                  {COLUMNS.map(({ title, of, format, className }) => {
                    const figure = of(totals);
                    return (
                      <Td key={title} numeric className={className}>
                        {figure === undefined ? "–" : format(figure)}
                      </Td>
                    );
                  })}
                </Tr>
              ))}
            </tbody>
          </Table>
          {rest}
        </>
      )}
    </Card>
  );
}
