"use client";

import { useVirtualizer } from "@tanstack/react-virtual";
import {
  type CSSProperties,
  type KeyboardEvent,
  type MouseEvent,
  type RefObject,
  useEffect,
  useMemo,
  useState,
} from "react";
import { useMinWidth } from "@/components/ui/use-min-width";
import type { Tier } from "@/lib/policy/decision";
import { ACTIVE_CELL_ID, AgentRow, BodyRow } from "./grid-rows";
import type { Layout } from "./layout";
import type { CellEdit } from "./queries";
import {
  everything,
  moved,
  NOTHING,
  type Position,
  rectangle,
  type Selection,
  withHeaderToggled,
  within,
} from "./selection";

export type Setting = Tier | "none";

const SETTING_KEYS: Record<string, Setting> = {
  l: "low",
  m: "medium",
  h: "high",
  d: "deny",
  Delete: "none",
  Backspace: "none",
};
const DESKTOP = { lead: 360, column: 124, row: 32, header: 56 };
const PHONE = { lead: 150, column: 112, row: 44, header: 56 };

type GridProps = {
  ref: RefObject<HTMLDivElement | null>;
  layout: Layout;
  selection: Selection;
  pending: CellEdit[];
  onSelect: (selection: Selection) => void;
  onOpen: (tool: string, agent: string) => void;
  /** A tier's key was pressed, for the selection or else the active cell. */
  onSet: (setting: Setting, cells: Selection) => void;
};

/** The indexes in view, as one array for as long as they stay the same. The active one stays, for screen readers. */
function useIndexes(range: { index: number }[], active: number): number[] {
  const [first, last] = [range[0]?.index ?? 0, range.at(-1)?.index ?? -1];
  const stray = active < first || active > last ? active : -1;
  return useMemo(() => {
    const indexes = Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
    return stray < 0 ? indexes : [...indexes, stray].sort((a, b) => a - b);
  }, [first, last, stray]);
}

export function Grid({ ref, layout, selection, pending, onSelect, onOpen, onSet }: GridProps) {
  const size = useMinWidth("48rem") ? DESKTOP : PHONE;
  const [cursor, setCursor] = useState({ at: { row: 1, column: 0 }, anchor: { row: 1, column: 0 } });
  const active = within(layout, cursor.at);

  const down = useVirtualizer({
    count: layout.rows.length,
    getScrollElement: () => ref.current,
    estimateSize: () => size.row,
    paddingStart: size.header,
    scrollPaddingStart: size.header,
    overscan: 4,
  });
  const across = useVirtualizer({
    horizontal: true,
    count: layout.agents.length,
    getScrollElement: () => ref.current,
    estimateSize: () => size.column,
    paddingStart: size.lead,
    scrollPaddingStart: size.lead,
    overscan: 1,
  });
  // Each keeps the sizes that it was last given.
  useEffect(() => {
    down.measure();
    across.measure();
  }, [size]);
  const rows = useIndexes(down.getVirtualItems(), active.row);
  const columns = useIndexes(across.getVirtualItems(), active.column);

  function goTo(at: Position, extend: boolean) {
    setCursor({ at, anchor: extend ? cursor.anchor : at });
    if (extend) onSelect(rectangle(layout, within(layout, cursor.anchor), at));
  }

  function press(at: Position) {
    const tool = layout.rows[at.row]?.tool;
    const agent = layout.agents[at.column];
    if (tool && agent) onOpen(tool.name, agent.name);
    else onSelect(withHeaderToggled(layout, selection, at));
  }

  function onClick({ target, shiftKey }: MouseEvent) {
    const indexOf = (name: string) => Number((target as Element).closest(`[${name}]`)?.getAttribute(name)) - 2;
    const at = { row: indexOf("aria-rowindex"), column: indexOf("aria-colindex") };
    if (Number.isNaN(at.column)) return;
    goTo(at, shiftKey);
    if (!shiftKey) press(at);
  }

  function onKeyDown(event: KeyboardEvent) {
    const { key, shiftKey, altKey } = event;
    const withControl = event.ctrlKey || event.metaKey;
    const page = Math.max(1, Math.floor(event.currentTarget.clientHeight / size.row) - 2);
    const to = moved(layout, active, key, withControl, page);
    const setting = withControl ? undefined : SETTING_KEYS[key.length === 1 ? key.toLowerCase() : key];
    if (altKey) return;
    if (to) {
      goTo(to, shiftKey);
      if (to.row >= 0) down.scrollToIndex(to.row);
      if (to.column >= 0) across.scrollToIndex(to.column);
    } else if (key === "Enter" || key === " ") press(active);
    else if (key === "Escape") onSelect(NOTHING);
    else if (key === "a" && withControl) onSelect(everything(layout));
    else if (!setting) return;
    else if (selection.tools.size + selection.agents.size > 0) onSet(setting, selection);
    else if (active.row >= 0 && active.column >= 0) onSet(setting, rectangle(layout, active, active));
    event.preventDefault();
  }

  const shared = { layout, columns, selection };
  const activeIn = (row: number) => (row === active.row ? active.column : undefined);
  const measures = Object.fromEntries(Object.entries(size).map(([name, pixels]) => [`--${name}`, `${pixels}px`]));
  return (
    // biome-ignore lint/a11y/useSemanticElements: a table can't be virtualised in both directions
    <div
      ref={ref}
      role="grid"
      tabIndex={0}
      aria-label="Permissions"
      aria-describedby="matrix-keys"
      aria-multiselectable
      aria-rowcount={layout.rows.length + 1}
      aria-colcount={layout.agents.length + 1}
      aria-activedescendant={ACTIVE_CELL_ID}
      onClick={onClick}
      onKeyDown={onKeyDown}
      style={measures as CSSProperties}
      className="group absolute inset-0 isolate select-none overflow-auto overscroll-x-contain rounded-[inherit] outline-none"
    >
      <div className="relative min-w-full" style={{ width: across.getTotalSize(), height: down.getTotalSize() }}>
        <AgentRow {...shared} activeColumn={activeIn(-1)} />
        {rows.map((row) => (
          <BodyRow key={row} {...shared} row={row} pending={pending} activeColumn={activeIn(row)} />
        ))}
      </div>
    </div>
  );
}
