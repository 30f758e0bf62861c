"use client";

import { Bot, Download } from "lucide-react";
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
import { Board } from "./board";
import { useMatrix, usePendingEdits } from "./queries";

const EXPORTS = { live: "What is live", drafts: "With the drafts" };

export function MatrixPage() {
  const [{ env, drafts }, setPage] = useUrlState({ env: "production", drafts: "" });
  const query = useMatrix(env);
  const canWrite = useCan("agents.write");
  const isSaving = usePendingEdits(env).length > 0;
  const edited = query.data?.agents.filter(({ changed }) => changed).map(({ name }) => name) ?? [];

  const actions = (
    <>
      <EnvironmentSelect
        className="w-24 max-md:grow md:w-40"
        value={env}
        onChange={({ target }) => setPage({ env: target.value })}
      />
      <Menu
        trigger={
          <Button className="max-md:px-3">
            <Download />
            <span className="max-md:sr-only">Export CSV</span>
          </Button>
        }
      >
        {Object.entries(EXPORTS).map(([of, label]) => (
          <MenuItem key={of} asChild>
            <a href={api.url("GET /api/v1/matrix/export", { query: { environment: env, of } })} download>
              {label}
            </a>
          </MenuItem>
        ))}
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
