import { Badge } from "@/components/ui/badge";
import { Card, CardHeader } from "@/components/ui/card";
import { formatNumber, plural } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { RelativeTime } from "@/components/ui/relative-time";
import { rowLink, Table, TableHead, Td, Th, Tr } from "@/components/ui/table";
import { useSearchedList } from "@/components/ui/use-searched-list";
import type { Answer } from "@/lib/contracts";
import { compareNames } from "@/lib/contracts/compare-names";
import { drillsPath, rateText } from "@/lib/policy/drills/patterns";

/** Every live agent's latest run, those that let the most through first. */
export function FleetScores({ items }: Pick<Answer<"GET /api/v1/drills">, "items">) {
  const sorted = items.toSorted(
    (a, b) => (b.latest?.through ?? 0) - (a.latest?.through ?? 0) || compareNames(a.agent, b.agent),
  );
  const { shown, search, rest } = useSearchedList(sorted, {
    of: "agents",
    textsOf: ({ agent, environment }) => [agent, environment],
    first: 15,
  });
  const open = items.filter(({ latest }) => latest && latest.through > 0).length;
  return (
    <Card>
      <CardHeader
        title="Latest runs"
        description={`Something got through for ${formatNumber(open)} of ${plural(items.length, "agent")}. Open one for its fixes and its go-live checklist.`}
      />
      {search}
      <Table label="Agents">
        <TableHead>
          <Th>Agent</Th>
          <Th numeric>Got through</Th>
          <Th numeric>Blocked</Th>
          <Th numeric className="max-md:hidden">
            Last run
          </Th>
        </TableHead>
        <tbody>
          {shown.map(({ environment, agent, latest }) => (
            <Tr key={`${environment} ${agent}`}>
              <Td className="wrap-anywhere">
                <Link href={drillsPath({ environment, agent })} className={rowLink}>
                  {agent}
                </Link>{" "}
                {environment !== "production" && <Badge className="ml-1">{environment}</Badge>}
              </Td>
              <Td numeric>
                {latest?.through ? (
                  <Badge tone="danger">{formatNumber(latest.through)}</Badge>
                ) : (
                  (latest?.through ?? "–")
                )}
              </Td>
              <Td numeric>{latest ? rateText(latest) : "–"}</Td>
              <Td numeric className="whitespace-nowrap text-muted max-md:hidden">
                {latest ? <RelativeTime time={latest.ran_at} /> : "Not yet"}
              </Td>
            </Tr>
          ))}
        </tbody>
      </Table>
      {rest}
    </Card>
  );
}
