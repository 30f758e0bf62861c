import { Badge } from "@/components/ui/badge";
import { Card, CardHeader } from "@/components/ui/card";
import { formatNumber } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { RelativeTime } from "@/components/ui/relative-time";
import { rowLink, Table, TableHead, Td, Th, Tr } from "@/components/ui/table";
import { useFirstFew } from "@/components/ui/use-first-few";
import type { Answer } from "@/lib/contracts";
import { drillsPath, rateText } from "@/lib/policy/drills/patterns";

/** Every live agent's latest run, those that let the most through first. */
export function FleetScores({ items }: Pick<Answer<"GET /api/v1/drills">, "items">) {
  const sorted = items.toSorted((a, b) => (b.latest?.through ?? 0) - (a.latest?.through ?? 0));
  const [shown, more] = useFirstFew(sorted, 50);
  const open = items.filter(({ latest }) => latest && latest.through > 0).length;
  return (
    <Card>
      <CardHeader
        title="Latest runs"
        description={`Drills got through in ${formatNumber(open)} of ${formatNumber(items.length)}. Open one for its fixes and its go-live checklist.`}
      />
      <Table label="Agents">
        <TableHead>
          <Th>Agent</Th>
          <Th numeric>Got through</Th>
          <Th numeric>Blocked</Th>
          <Th numeric className="max-md:hidden">
            Run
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
      {more}
    </Card>
  );
}
