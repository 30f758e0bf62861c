import type { Place } from "@/components/agents/place";
import { useCan } from "@/components/api/viewer";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { formatNumber, formatPercent } from "@/components/ui/format";
import { Table, TableHead, Td, Th, Tr } from "@/components/ui/table";
import { toast } from "@/components/ui/toast";
import type { FilterSummary } from "@/lib/contracts/filters";
import { type FilterName, useFilterEdit } from "./queries";
import { DIRECTION_WORDS, filterWords } from "./words";

type FilterTableProps = { place: Place; filters: FilterSummary[]; calls: number; onNarrow: (name: FilterName) => void };

const ENFORCED = { redact: "Redacts", block: "Blocks", flag: "Flags" };

export function FilterTable({ place, filters, calls, onNarrow }: FilterTableProps) {
  const canEdit = useCan("agents.write");
  const edit = useFilterEdit(place);
  const enforce = ({ direction, filter }: FilterName) =>
    edit.mutate(
      { op: "set", path: ["filters", direction, "modes", filter], value: "enforce" },
      { onError: toast.failure },
    );

  return (
    <Table label="Filters">
      <TableHead>
        <Th className="min-w-34">Looks for</Th>
        <Th className="max-md:px-0">Mode</Th>
        <Th numeric>Hits</Th>
        <Th numeric className="max-md:hidden">
          Per 100 calls
        </Th>
        <Th numeric className="whitespace-normal max-md:pl-0">
          False alarms
        </Th>
      </TableHead>
      <tbody>
        {filters.map(({ direction, filter, action, mode, hits, false_alarms }) => {
          const name = `${filterWords(filter)} ${DIRECTION_WORDS[direction]}`;
          return (
            <Tr key={name}>
              <Td className="py-2">
                <p className="wrap-anywhere font-medium">{filterWords(filter)}</p>
                <p className="text-muted text-xs">{DIRECTION_WORDS[direction]}</p>
              </Td>
              <Td className="py-2 max-md:px-0">
                <div className="flex flex-wrap items-center gap-2">
                  {mode === "enforce" ? (
                    <Badge dot tone="success">
                      {ENFORCED[action]}
                    </Badge>
                  ) : (
                    <Badge dot tone={mode === "off" ? "neutral" : "warning"}>
                      {mode === "off" ? "Off" : "Observes"}
                    </Badge>
                  )}
                  {mode === "observe" && canEdit && (
                    <Button
                      size="sm"
                      aria-label={`Enforce ${name}`}
                      disabled={edit.isPending}
                      onClick={() => enforce({ direction, filter })}
                    >
                      Enforce
                    </Button>
                  )}
                </div>
              </Td>
              <Td numeric>
                {hits === 0 ? (
                  0
                ) : (
                  <button
                    type="button"
                    className="link touch-target"
                    aria-label={`${hits} hits of ${name}`}
                    onClick={() => onNarrow({ direction, filter })}
                  >
                    {formatNumber(hits)}
                  </button>
                )}
              </Td>
              <Td numeric className="max-md:hidden">
                {calls === 0 ? "–" : ((100 * hits) / calls).toFixed(1)}
              </Td>
              <Td numeric className="max-md:pl-0">
                {hits === 0 ? "–" : formatPercent(false_alarms / hits)}
              </Td>
            </Tr>
          );
        })}
      </tbody>
    </Table>
  );
}
