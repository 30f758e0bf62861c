"use client";

import { SlidersHorizontal, X } from "lucide-react";
import type { KeyboardEvent } from "react";
import { Button } from "@/components/ui/button";
import { plural } from "@/components/ui/format";
import { SearchInput, Select } from "@/components/ui/input";
import { Kbd } from "@/components/ui/kbd";
import { tierLooks } from "@/components/ui/tier-badge";
import { TIERS } from "@/lib/policy/decision";
import type { Setting } from "./grid";
import { type FILTERS, VIEWS } from "./layout";

type FilterBarProps = {
  filters: typeof FILTERS;
  groups: string[];
  onChange: (changes: Partial<typeof FILTERS>) => void;
  onEnterGrid: () => void;
};

export function FilterBar({ filters, groups, onChange, onEnterGrid }: FilterBarProps) {
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    onEnterGrid();
  }
  const search = (key: "q" | "agents", label: string) => (
    <SearchInput
      id={`matrix-${key}`}
      aria-label={label}
      placeholder={label}
      className="md:w-56"
      defaultValue={filters[key]}
      onChange={(event) => onChange({ [key]: event.target.value })}
      onKeyDown={onKeyDown}
    />
  );
  return (
    <div className="grid grid-cols-2 gap-2 md:flex">
      {search("q", "Search tools")}
      {search("agents", "Search agents")}
      <Select
        aria-label="Group"
        className="md:w-40"
        value={filters.group}
        onChange={({ target }) => onChange({ group: target.value })}
      >
        <option value="">All groups</option>
        {groups.map((group) => (
          <option key={group}>{group}</option>
        ))}
      </Select>
      <Select
        aria-label="Show"
        className="md:w-44"
        value={filters.show}
        onChange={({ target }) => onChange({ show: target.value })}
      >
        {Object.entries(VIEWS).map(([view, label]) => (
          <option key={view} value={view}>
            {label}
          </option>
        ))}
      </Select>
    </div>
  );
}

type SelectionBarProps = { tools: number; agents: number; onSet: (setting: Setting) => void; onClear: () => void };

export function SelectionBar({ tools, agents, onSet, onClear }: SelectionBarProps) {
  return (
    <section aria-label="Selected cells" className="flex flex-wrap items-center gap-x-3 gap-y-1 md:h-8">
      <span role="status" className="font-medium max-md:flex-1">
        {plural(tools, "tool")} for {plural(agents, "agent")}
      </span>
      <div className="flex gap-1.5 max-md:order-last max-md:w-full max-md:*:flex-auto max-md:*:px-2">
        {TIERS.map((tier) => (
          <Button key={tier} size="sm" title={tierLooks[tier].meaning} onClick={() => onSet(tier)}>
            {tierLooks[tier].label}
          </Button>
        ))}
        <Button size="sm" onClick={() => onSet("none")}>
          Remove
        </Button>
      </div>
      <Button variant="ghost" size="icon" aria-label="Clear the selection" onClick={onClear}>
        <X />
      </Button>
    </section>
  );
}

export function Legend({ canWrite }: { canWrite: boolean }) {
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-1 text-muted text-xs *:flex *:items-center *:gap-1.5 md:min-h-8">
      <span>
        <SlidersHorizontal className="size-3" /> Has conditions
      </span>
      <span>
        <span className="size-1.5 rounded-full bg-accent-solid" /> Unpublished
      </span>
      <span id="matrix-keys" className="ml-auto flex-wrap max-md:hidden!">
        <Kbd>Enter</Kbd> opens <Kbd>/</Kbd> searches
        {canWrite && (
          <>
            <Kbd>L</Kbd> <Kbd>M</Kbd> <Kbd>H</Kbd> <Kbd>D</Kbd> set a tier <Kbd>Delete</Kbd> removes <Kbd>Shift</Kbd>{" "}
            and arrows select
          </>
        )}
      </span>
    </div>
  );
}
