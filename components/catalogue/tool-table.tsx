"use client";

import { useState } from "react";
import { useCan } from "@/components/api/viewer";
import { Badge } from "@/components/ui/badge";
import { Card, CardNote } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/checkbox";
import { plural } from "@/components/ui/format";
import { SearchInput, Select } from "@/components/ui/input";
import { searchFor } from "@/components/ui/search";
import { Table, TableHead, Td, Th, Tr } from "@/components/ui/table";
import { useFirstFew } from "@/components/ui/use-first-few";
import { useUrlState } from "@/components/ui/use-url-state";
import { VisibleText } from "@/components/ui/visible-text";
import type { ToolSummary } from "@/lib/contracts/catalogue";
import { compareNames } from "@/lib/contracts/compare-names";
import { BulkActions } from "./bulk-actions";
import { TRIAGE_WORDS } from "./labels";

const hasKindsToConfirm = (tool: ToolSummary) => !tool.kinds_confirmed && Object.keys(tool.kinds).length > 0;

const VIEWS: Record<string, [label: string, holds: (tool: ToolSummary) => boolean]> = {
  "": ["All tools", () => true],
  untriaged: ["Not triaged", (tool) => tool.triage === null],
  ...Object.fromEntries(
    Object.entries(TRIAGE_WORDS).map(([triage, label]) => [triage, [label, (tool) => tool.triage === triage]]),
  ),
  sensitive: ["Sensitive", (tool) => tool.sensitive],
  kinds: ["Kinds to confirm", hasKindsToConfirm],
};

const STATE_BADGES = {
  accepted: null,
  new: <Badge tone="warning">New</Badge>,
  changed: <Badge tone="warning">Changed</Badge>,
  rejected: <Badge tone="danger">Rejected</Badge>,
};

export function ToolTable({ tools, onOpen }: { tools: ToolSummary[]; onOpen: (name: string) => void }) {
  const canWrite = useCan("agents.write");
  const [{ q, group, show }, setFilters] = useUrlState({ q: "", group: "", show: "" });
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const finds = searchFor(q);
  const matching = tools
    .filter(
      (tool) =>
        finds(tool.name, tool.summary, tool.group) &&
        (!group || tool.group === group) &&
        (VIEWS[show]?.[1]?.(tool) ?? true),
    )
    .sort((a, b) => compareNames(a.name, b.name));
  const [shown, more] = useFirstFew(matching, 100);
  const selected = matching.map(({ name }) => name).filter((name) => ticked.has(name));
  const groups = [...new Set(tools.flatMap((tool) => tool.group ?? []))].sort();
  const tick = (name: string, on: boolean) =>
    setTicked(new Set(on ? [...selected, name] : selected.filter((other) => other !== name)));

  return (
    <div className="flex flex-col gap-3">
      <div className="flex flex-wrap items-center gap-2">
        <SearchInput
          aria-label="Search tools"
          placeholder="Search tools"
          className="max-md:w-full md:w-72"
          defaultValue={q}
          onChange={(event) => setFilters({ q: event.target.value })}
        />
        <Select
          aria-label="Group"
          className="max-md:flex-1 md:w-40"
          value={group}
          onChange={(event) => setFilters({ group: event.target.value })}
        >
          <option value="">All groups</option>
          {groups.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
        <Select
          aria-label="Show"
          className="max-md:flex-1 md:w-40"
          value={show}
          onChange={(event) => setFilters({ show: event.target.value })}
        >
          {Object.entries(VIEWS).map(([key, [label]]) => (
            <option key={key} value={key}>
              {label}
            </option>
          ))}
        </Select>
        <span className="ml-auto text-muted text-xs max-md:hidden">{plural(matching.length, "tool")}</span>
      </div>
      <Card>
        <Table label="Tools" className="table-fixed">
          <TableHead>
            {canWrite && (
              <Th className="w-10 pt-1.5">
                <Checkbox
                  aria-label="Select all that match"
                  checked={selected.length > 0 && selected.length === matching.length}
                  onChange={({ target }) => setTicked(new Set(target.checked ? matching.map(({ name }) => name) : []))}
                />
              </Th>
            )}
            <Th>Tool</Th>
            <Th className="w-36 max-md:hidden">Group</Th>
            <Th className="w-28 max-md:hidden">Triage</Th>
          </TableHead>
          <tbody>
            {shown.map((tool) => (
              <Tr key={tool.name} className="hover:bg-subtle">
                {canWrite && (
                  <Td>
                    <Checkbox
                      aria-label={`Select ${tool.name}`}
                      className="z-1"
                      checked={ticked.has(tool.name)}
                      onChange={({ target }) => tick(tool.name, target.checked)}
                    />
                  </Td>
                )}
                <Td>
                  <div className="flex flex-wrap items-center gap-x-2">
                    <button
                      type="button"
                      className="text-left after:absolute after:inset-0"
                      onClick={() => onOpen(tool.name)}
                    >
                      <VisibleText text={tool.name} className="font-medium font-mono" />
                    </button>
                    {STATE_BADGES[tool.state]}
                    {tool.sensitive && <Badge tone="severe">Sensitive</Badge>}
                    {hasKindsToConfirm(tool) && <Badge tone="accent">Kinds to confirm</Badge>}
                  </div>
                  <VisibleText text={tool.summary} className="line-clamp-1 text-muted text-xs" />
                </Td>
                <Td className="wrap-anywhere text-muted max-md:hidden">{tool.group}</Td>
                <Td className="max-md:hidden">
                  {tool.triage ? TRIAGE_WORDS[tool.triage] : <span className="text-muted">Not triaged</span>}
                </Td>
              </Tr>
            ))}
          </tbody>
        </Table>
        {matching.length === 0 && <CardNote>No tools match.</CardNote>}
        {more}
      </Card>
      {selected.length > 0 && <BulkActions names={selected} onClear={() => setTicked(new Set())} />}
    </div>
  );
}
