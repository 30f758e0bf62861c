"use client";

import { Bot, Download, SearchX } from "lucide-react";
import { lazy, Suspense, useMemo, useRef, useState } from "react";
import { ReviewDrafts } from "@/components/agents/review/review-drafts";
import { api } from "@/components/api/client";
import { EnvironmentSelect } from "@/components/api/environment-select";
import { useCan } from "@/components/api/viewer";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { plural } from "@/components/ui/format";
import { Menu, MenuItem } from "@/components/ui/menu";
import { Page, PageHeader } from "@/components/ui/page";
import { QueryState } from "@/components/ui/query-state";
import { useUrlState } from "@/components/ui/use-url-state";
import type { Matrix } from "@/lib/contracts/matrix";
import { Grid } from "./grid";
import { FILTERS, layOut } from "./layout";
import { useMatrix, usePendingEdits } from "./queries";
import { NOTHING, selectedIn } from "./selection";
import { FilterBar, Legend, SelectionBar } from "./toolbars";
import { useCellSetter } from "./use-cell-setter";

const CellPanel = lazy(async () => ({ default: (await import("./cell-panel")).CellPanel }));

export function MatrixPage() {
  const [{ env, drafts }, setPage] = useUrlState({ env: "production", drafts: "" });
  const query = useMatrix(env);
  const canWrite = useCan("agents.write");
  const isSaving = usePendingEdits(env).length > 0;
  const edited = query.data?.agents.filter(({ changed }) => changed).map(({ name }) => name) ?? [];

  function download(of: "live" | "drafts") {
    const href = api.url("GET /api/v1/matrix/export", { query: { environment: env, of } });
    Object.assign(document.createElement("a"), { href, download: "" }).click();
  }

  const actions = (
    <>
      <EnvironmentSelect value={env} onChange={({ target }) => setPage({ env: target.value })} />
      <Menu
        trigger={
          <Button className="max-md:px-3">
            <Download />
            <span className="max-md:sr-only">Export CSV</span>
          </Button>
        }
      >
        <MenuItem onSelect={() => download("live")}>What is live</MenuItem>
        <MenuItem onSelect={() => download("drafts")}>With the drafts</MenuItem>
      </Menu>
      {canWrite && (
        <Button
          variant="primary"
          disabled={edited.length === 0 || isSaving}
          onClick={() => setPage({ drafts: "open" })}
        >
          Review {edited.length > 0 ? plural(edited.length, "draft") : "drafts"}
        </Button>
      )}
    </>
  );
  const empty = (
    <Card>
      <EmptyState
        icon={Bot}
        title={`No agents in ${env}`}
        actions={<ButtonLink href="/agents">Go to Agents</ButtonLink>}
      >
        The matrix has a column for each agent, and a row for each tool in the catalogue.
      </EmptyState>
    </Card>
  );

  return (
    <Page width="full" className="flex-1 gap-3 md:pb-3">
      <PageHeader title="Matrix" actions={actions} />
      <QueryState query={query} empty={empty} isEmpty={({ agents }) => agents.length === 0}>
        {(matrix) => (
          <>
            <Board key={env} matrix={matrix} environment={env} />
            {drafts && canWrite && (
              <ReviewDrafts agents={edited} environment={env} onClose={() => setPage({ drafts: "" })} />
            )}
          </>
        )}
      </QueryState>
    </Page>
  );
}

function Board({ matrix, environment }: { matrix: Matrix; environment: string }) {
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
