"use client";

import { SearchX } from "lucide-react";
import { lazy, Suspense, useMemo, useRef, useState } from "react";
import { useCan } from "@/components/api/viewer";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { useUrlState } from "@/components/ui/use-url-state";
import type { Matrix } from "@/lib/contracts/matrix";
import { Grid } from "./grid";
import { FILTERS, layOut } from "./layout";
import { usePendingEdits } from "./queries";
import { NOTHING, selectedIn } from "./selection";
import { FilterBar, Legend, SelectionBar } from "./toolbars";
import { useCellSetter } from "./use-cell-setter";

const CellPanel = lazy(async () => ({ default: (await import("./cell-panel")).CellPanel }));

/** The grid with its filters, its selection and the open cell. */
export function Board({ matrix, environment }: { matrix: Matrix; environment: string }) {
  const canWrite = useCan("agents.write");
  const [filters, setFilters] = useUrlState(FILTERS);
  const [{ tool, agent }, setOpen] = useUrlState({ tool: "", agent: "" });
  const { q, agents, group, show } = filters;
  const layout = useMemo(() => layOut(matrix, { q, agents, group, show }), [matrix, q, agents, group, show]);
  const [selection, setSelection] = useState(NOTHING);
  const selected = selectedIn(layout, selection);
  const grid = useRef<HTMLDivElement>(null);
  const pending = usePendingEdits(environment);
  const setter = useCellSetter(environment, layout, () => setSelection(NOTHING));

  return (
    <>
      <FilterBar
        filters={filters}
        groups={[...new Set(matrix.tools.map((row) => row.group))]}
        onChange={setFilters}
        onEnterGrid={() => grid.current?.focus()}
      />
      <Card
        className="relative min-h-64 flex-1"
        onKeyDown={(event) => {
          if (event.key !== "/") return;
          event.preventDefault();
          document.getElementById("matrix-q")?.focus();
        }}
      >
        {layout.tools.length === 0 || layout.agents.length === 0 ? (
          <EmptyState icon={SearchX} title={`No ${layout.agents.length === 0 ? "agent" : "tool"} matches`} />
        ) : (
          <Grid
            ref={grid}
            layout={layout}
            selection={selection}
            pending={pending}
            onSelect={setSelection}
            onOpen={(tool, agent) => setOpen({ tool, agent })}
            onSet={(setting, cells) => canWrite && setter.set(setting, cells)}
          />
        )}
      </Card>
      {canWrite && selected.tools.length * selected.agents.length > 0 ? (
        <SelectionBar
          tools={selected.tools.length}
          agents={selected.agents.length}
          onSet={(setting) => setter.set(setting, selection)}
          onClear={() => setSelection(NOTHING)}
        />
      ) : (
        <Legend canWrite={canWrite} />
      )}
      {setter.dialog}
      {tool && agent && (
        <Suspense>
          <CellPanel
            key={`${agent} ${tool}`}
            {...{ environment, agent, tool }}
            onClose={() => setOpen({ tool: "", agent: "" })}
          />
        </Suspense>
      )}
    </>
  );
}
