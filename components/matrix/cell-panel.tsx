"use client";

import { useState } from "react";
import { studioPath } from "@/components/agents/paths";
import { useCan } from "@/components/api/viewer";
import { toolPath } from "@/components/catalogue/labels";
import { Problems } from "@/components/policy-forms/controls/problems";
import { objectIn } from "@/components/policy-forms/controls/values";
import { GrantBadge } from "@/components/policy-forms/grants/grant-badge";
import { GrantEditor } from "@/components/policy-forms/grants/grant-editor";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { cn } from "@/components/ui/cn";
import { DialogActions, Sheet } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { QueryState } from "@/components/ui/query-state";
import { useUnsavedGuard } from "@/components/ui/use-unsaved-guard";
import { VisibleText } from "@/components/ui/visible-text";
import { sameValue } from "@/lib/policy/editing/rewrite";
import { type Grant, grantOf, rulesOf, summariseGrant, withGrant } from "@/lib/policy/grants";
import type { JsonObject } from "@/lib/policy/json";
import { readDocument } from "@/lib/policy/reading/document";
import { type CellEdit, useCell, useEditCells } from "./queries";
import { TableNotice } from "./table-notice";

const FIRST_GRANT: Grant = { tier: "medium" };
const grantIn = (entry: JsonObject) => grantOf(rulesOf(entry), objectIn(entry.require) as Grant["require"]);

const focusTier = (node: Element | null) => void node?.querySelector<HTMLElement>("input:checked")?.focus();
const bringIntoView = (node: Element | null) => void node?.scrollIntoView({ block: "nearest" });

type CellPanelProps = { environment: string; agent: string; tool: string; onClose: () => void };

export function CellPanel({ onClose, ...place }: CellPanelProps) {
  const { environment, agent, tool } = place;
  const query = useCell(place);
  const editing = useEditCells(environment);
  const canWrite = useCan("agents.write");
  const [mine, setMine] = useState<{ grant: Grant; madeFrom: Grant | undefined }>();
  useUnsavedGuard(mine !== undefined);

  const { entry, listed, live, revision } = query.data ?? {};
  const saved = entry && listed ? grantIn(entry) : undefined;
  const grant = mine?.grant ?? saved ?? FIRST_GRANT;
  const shown = entry && withGrant(entry, grant);
  const checked = shown && readDocument({ agent, tools: { [tool]: shown } });
  const problems = checked && !checked.ok ? checked.problems : [];
  const isOvertaken = mine && !editing.isPending && !editing.isSuccess && !sameValue(mine.madeFrom, saved);

  const change = (next: Grant) => setMine({ grant: next, madeFrom: mine ? mine.madeFrom : saved });
  const save = (set: CellEdit["set"]) =>
    isOvertaken || editing.mutate({ agents: [agent], tools: [tool], set, revision }, { onSuccess: onClose });

  const footer = canWrite && shown && (
    <>
      {listed && (
        <Button variant="ghost" className="md:mr-auto" disabled={editing.isPending} onClick={() => save("none")}>
          Remove
        </Button>
      )}
      <DialogActions submit={listed ? "Save to draft" : "Grant in draft"} pending={editing.isPending} />
    </>
  );
  const agentLink = (
    <Link href={studioPath(agent, { env: environment })} className="link">
      {agent}
    </Link>
  );

  return (
    <Sheet
      open
      onOpenChange={onClose}
      title={<VisibleText text={tool} className="font-mono" />}
      description={`For ${agent} in ${environment}`}
      className="md:max-w-xl"
      onSubmit={canWrite ? () => save(grant) : undefined}
      footer={footer}
    >
      <QueryState query={query}>
        {({ tables }) =>
          shown ? (
            <fieldset
              ref={focusTier}
              disabled={!canWrite}
              className={cn("flex min-w-0 flex-col gap-5", !canWrite && "for-reading")}
            >
              {typeof shown.description === "string" && (
                <VisibleText text={shown.description} className="line-clamp-4 text-muted" />
              )}
              {(listed || canWrite) && (
                <Problems value={problems}>
                  <GrantEditor tool={tool} entry={shown} onChange={change} />
                </Problems>
              )}
              <TableNotice tool={tool} entry={shown} tables={tables} agent={agentLink} />
              <div className="flex flex-wrap items-center gap-2 border-t pt-4 text-muted">
                Live now for {agentLink}
                <GrantBadge grant={live ? summariseGrant(live) : { tiers: [], conditions: false }} />
                {canWrite && live && !sameValue(grantIn(live), grant) && (
                  <Button size="sm" className="ml-auto" onClick={() => change(grantIn(live))}>
                    Use the live rules
                  </Button>
                )}
              </div>
              {isOvertaken && (
                <Callout ref={bringIntoView} tone="danger" title="Someone else has just changed this cell">
                  <div className="mt-2 flex gap-2">
                    <Button size="sm" onClick={() => setMine(undefined)}>
                      Show theirs
                    </Button>
                    <Button size="sm" onClick={() => setMine({ grant, madeFrom: saved })}>
                      Keep mine
                    </Button>
                  </div>
                </Callout>
              )}
              <ErrorCallout error={editing.error} ref={bringIntoView} />
            </fieldset>
          ) : (
            <Callout tone="warning" title="This tool isn't accepted yet">
              It stays denied, and can be granted once someone has{" "}
              <Link href={toolPath(tool)} className="link">
                reviewed it
              </Link>
              .
            </Callout>
          )
        }
      </QueryState>
    </Sheet>
  );
}
