import { useWindowVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, useEffect, useLayoutEffect, useRef, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { formatDuration } from "@/components/ui/format";
import { hasFailed } from "@/lib/ledger/calls";
import { EventBadge } from "./event-badge";
import { EventSummary } from "./event-summary";
import type { Row } from "./story";

const ROW_HEIGHT = 52;
const STEP_OF_KEY: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

type WaterfallProps = {
  rows: Row[];
  lengthMs: number;
  selectedId: string;
  onSelect: (id: string) => void;
  /** The selection moves with the arrow keys. Not where it opens a sheet. */
  followsKeys: boolean;
};

export function Waterfall({ rows, lengthMs, selectedId, onSelect, followsKeys }: WaterfallProps) {
  const list = useRef<HTMLOListElement>(null);
  const [top, setTop] = useState<number>();
  useLayoutEffect(() => setTop((list.current?.getBoundingClientRect().top ?? 0) + window.scrollY));
  const virtual = useWindowVirtualizer({
    count: rows.length,
    estimateSize: () => ROW_HEIGHT,
    overscan: 30,
    scrollMargin: top,
    scrollPaddingEnd: ROW_HEIGHT * 2,
  });

  const selected = rows.findIndex(({ event }) => event.id === selectedId);
  const shownId = useRef("");
  useEffect(() => {
    // A late event that shifts the selected row must not pull the page back to it.
    if (selected < 0 || top === undefined || shownId.current === selectedId) return;
    shownId.current = selectedId;
    virtual.scrollToIndex(selected);
    if (list.current?.contains(document.activeElement)) {
      list.current.querySelector<HTMLElement>("[aria-current=true]")?.focus({ preventScroll: true });
    }
  }, [selected, selectedId, top, virtual]);

  function onKeyDown(press: KeyboardEvent) {
    const step = STEP_OF_KEY[press.key];
    // From the focused row: the selection lives in the address, and follows a click a moment later.
    const focused = Number((press.target as Element).closest("li")?.ariaPosInSet) - 1;
    const next = followsKeys && step && !press.ctrlKey && !press.metaKey && rows[focused + step];
    if (!next) return;
    press.preventDefault();
    onSelect(next.event.id);
  }

  return (
    <ol
      ref={list}
      aria-label="Timeline"
      onKeyDown={onKeyDown}
      className="relative"
      style={{ height: virtual.getTotalSize() }}
    >
      {virtual.getVirtualItems().map(({ index }) => {
        const row = rows[index] as Row;
        return (
          <li
            key={row.event.id}
            aria-setsize={rows.length}
            aria-posinset={index + 1}
            className={cn("absolute inset-x-0", index > 0 && !row.continues && "border-t")}
            style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
          >
            <EventRow row={row} lengthMs={lengthMs} isSelected={index === selected} onSelect={onSelect} />
          </li>
        );
      })}
    </ol>
  );
}

type EventRowProps = { row: Row; lengthMs: number; isSelected: boolean; onSelect: (id: string) => void };

function EventRow({ row, lengthMs, isSelected, onSelect }: EventRowProps) {
  const { event, call, continues, isUnplanned, from, to } = row;

  return (
    <button
      type="button"
      aria-current={isSelected}
      onClick={() => onSelect(event.id)}
      className={cn(
        "flex size-full items-center gap-3 px-4 text-left -outline-offset-2",
        isSelected ? "bg-accent-soft" : "hover:bg-subtle",
      )}
    >
      {continues && <span className="ml-2 h-full w-0.5 shrink-0 border-line-strong border-l md:w-2" />}
      <EventSummary event={event} />{" "}
      <span className="flex shrink-0 flex-col items-end gap-0.5">
        <EventBadge event={event} />{" "}
        {call?.lacks === "decision" && event.type === "result" ? (
          <Badge tone="danger">No decision</Badge>
        ) : (
          isUnplanned && <Badge tone="severe">Unplanned</Badge>
        )}
      </span>{" "}
      <span className="relative h-full w-[22%] shrink-0 border-x max-md:hidden">
        <span
          className={cn("absolute top-1/2 h-2 min-w-1 -translate-y-1/2 rounded-xs", barColour(row))}
          style={{
            left: `calc((100% - 4px) * ${from / (lengthMs || 1)})`,
            width: `calc((100% - 4px) * ${(to - from) / (lengthMs || 1)} + 4px)`,
          }}
        />
      </span>
      <span className="w-18 shrink-0 whitespace-nowrap text-right text-muted text-xs tabular-nums max-md:hidden">
        <span className="block">+{formatDuration(Math.round(from))}</span>{" "}
        {to > from && <span className="block text-ink">{formatDuration(to - from)}</span>}
      </span>
    </button>
  );
}

function barColour({ event }: Row): string {
  if (event.outcome === "deny" || (event.type === "result" && hasFailed(event))) return "bg-deny";
  if (event.outcome === "approval") return event.tier === "high" ? "bg-high" : "bg-medium";
  if (event.outcome === "allow") return "bg-low";
  return event.type === "result" ? "bg-accent" : "bg-control";
}
