// biome-ignore-all lint/a11y/useSemanticElements: a table can't be virtualised in both directions
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus, and names its active cell
import { Check, Clock, SlidersHorizontal } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Badge, toneStyles } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { plural } from "@/components/ui/format";
import { tierLooks } from "@/components/ui/tier-badge";
import { VisibleText } from "@/components/ui/visible-text";
import type { MatrixCell } from "@/lib/contracts/matrix";
import { tierRange } from "@/lib/policy/grants";
import type { Layout, ToolRow } from "./layout";
import type { CellEdit } from "./queries";
import { isSelected, type Selection } from "./selection";

export const ACTIVE_CELL_ID = "matrix-active-cell";

interface RowProps {
  layout: Layout;
  /** The columns in view, and the active one wherever it is. */
  columns: number[];
  selection: Selection;
  /** Set on the active row alone, so that moving redraws two rows. */
  activeColumn: number | undefined;
}

const activeRing = "outline-accent -outline-offset-2 group-focus:outline-2";
const lead = "sticky left-0 z-1 flex h-full w-(--lead) cursor-pointer items-center gap-2 border-r px-2 md:px-3";
const box = "absolute top-0 flex h-full w-(--column) cursor-pointer items-center justify-center gap-1 border-r text-xs";
const leftOf = (column: number) => ({ left: `calc(var(--lead) + ${column} * var(--column))` });

/** The grid reads a click's place from these attributes. */
function placeOf(column: number, isActive: boolean) {
  return { "aria-colindex": column + 2, id: isActive ? ACTIVE_CELL_ID : undefined };
}

function Tick({ on }: { on: boolean }) {
  const look = on ? "border-accent-solid bg-accent-solid text-white" : "border-control";
  return (
    <span className={`grid size-3.5 shrink-0 place-items-center rounded-sm border ${look}`}>
      {on && <Check className="size-3" />}
    </span>
  );
}

export const AgentRow = memo(function AgentRow({ layout, columns, selection, activeColumn }: RowProps) {
  const isAll = layout.tools.every(({ name }) => selection.tools.has(name));
  return (
    <div role="row" aria-rowindex={1} className="sticky top-0 z-2 h-(--header) border-b bg-surface">
      <div
        role="columnheader"
        {...placeOf(-1, activeColumn === -1)}
        className={cn(lead, "bg-surface font-medium text-muted text-xs", activeColumn === -1 && activeRing)}
      >
        <Tick on={isAll} />
        {plural(layout.tools.length, "tool")}
      </div>
      {columns.map((column) => {
        const agent = layout.agents[column];
        if (!agent) return null;
        const isChosen = selection.agents.has(agent.name);
        return (
          <div
            key={agent.name}
            role="columnheader"
            aria-selected={isChosen}
            title={agent.name}
            {...placeOf(column, column === activeColumn)}
            style={leftOf(column)}
            className={cn(
              box,
              "flex-col gap-0 px-1.5 hover:bg-subtle",
              isChosen && "bg-accent-soft hover:bg-accent-soft",
              column === activeColumn && activeRing,
            )}
          >
            <span className="wrap-anywhere line-clamp-2 text-center font-medium leading-tight">{agent.name}</span>
            {agent.changed && (
              <span className={agent.readable ? "text-accent" : "text-deny"}>
                {agent.readable ? "Draft" : "Syntax error"}
              </span>
            )}
          </div>
        );
      })}
    </div>
  );
});

export const BodyRow = memo(function BodyRow({
  row,
  pending,
  ...props
}: RowProps & { row: number; pending: CellEdit[] }) {
  const { layout, columns, selection, activeColumn } = props;
  const line = layout.rows[row];
  if (!line) return null;
  const frame = (className: string, children: ReactNode) => (
    <div
      role="row"
      aria-rowindex={row + 2}
      className={`absolute left-0 h-(--row) w-full border-b ${className}`}
      style={{ top: `calc(var(--header) + ${row} * var(--row))` }}
    >
      {children}
    </div>
  );

  if (!line.tool) {
    const isChosen = line.members.every(({ name }) => selection.tools.has(name));
    const isActive = activeColumn !== undefined;
    return frame(
      "bg-subtle",
      <div
        role="rowheader"
        aria-selected={isChosen}
        {...placeOf(-1, isActive)}
        className={cn(lead, "border-r-0 text-xs", isActive && activeRing)}
      >
        <Tick on={isChosen} />
        <VisibleText text={line.group} className="truncate whitespace-nowrap font-semibold" />
        <span className="text-muted tabular-nums">{line.members.length}</span>
      </div>,
    );
  }

  const { tool } = line;
  const saving = pending.filter(({ tools }) => tools.includes(tool.name));
  return frame(
    "hover:bg-canvas",
    <>
      <ToolHeader tool={tool} isChosen={selection.tools.has(tool.name)} isActive={activeColumn === -1} />
      {columns.map((column) => {
        const agent = layout.agents[column];
        if (!agent) return null;
        return (
          <Cell
            key={agent.name}
            column={column}
            cell={layout.cellAt(tool, agent)}
            label={`${tool.name} for ${agent.name}`}
            isActive={column === activeColumn}
            isChosen={isSelected(selection, tool.name, agent.name)}
            isSaving={saving.some(({ agents }) => agents.includes(agent.name))}
          />
        );
      })}
    </>,
  );
});

const ToolHeader = memo(function ToolHeader({
  tool,
  isChosen,
  isActive,
}: {
  tool: ToolRow;
  isChosen: boolean;
  isActive: boolean;
}) {
  const { name, group, sensitive, waiting, triage } = tool;
  return (
    <div
      role="rowheader"
      aria-selected={isChosen}
      title={name}
      {...placeOf(-1, isActive)}
      className={cn(lead, "bg-surface", isActive && activeRing)}
    >
      <Tick on={isChosen} />
      <VisibleText
        text={name.startsWith(`${group}/`) ? name.slice(group.length + 1) : name}
        className={cn(
          "line-clamp-2 min-w-0 flex-1 font-mono text-xs md:line-clamp-1",
          triage === "not_needed" && "text-muted",
        )}
      />
      {waiting && (
        <Badge tone="warning" className="max-md:px-1">
          <Clock className="md:hidden" />
          <span className="max-md:sr-only">Review</span>
        </Badge>
      )}
      {sensitive && !waiting && <span className="text-high text-xs max-md:sr-only">Sensitive</span>}
    </div>
  );
});

type CellProps = {
  cell: MatrixCell;
  column: number;
  label: string;
  isActive: boolean;
  isChosen: boolean;
  isSaving: boolean;
};

const Cell = memo(function Cell({ cell, column, label, isActive, isChosen, isSaving }: CellProps) {
  const [loosest] = cell.tiers;
  const words = loosest ? tierRange(cell) : "Not granted";
  return (
    <div
      role="gridcell"
      aria-label={`${label}: ${words}${cell.conditions ? ", with conditions" : ""}${cell.edited ? ", unpublished" : ""}`}
      aria-selected={isChosen}
      aria-busy={isSaving}
      {...placeOf(column, isActive)}
      style={leftOf(column)}
      className={`${box} ${isChosen ? "bg-accent-soft" : "hover:bg-hover"} ${isActive ? activeRing : ""} ${isSaving ? "animate-pulse bg-hover" : ""}`}
    >
      {loosest ? (
        <span
          className={`flex h-5 items-center gap-1 whitespace-nowrap rounded px-1.5 font-medium ${toneStyles[tierLooks[loosest].tone]}`}
        >
          {words}
          {cell.conditions && <SlidersHorizontal className="size-3" />}
        </span>
      ) : (
        <span className="h-px w-2 bg-line-strong" />
      )}
      {cell.edited && <span className="absolute top-0.5 right-0.5 size-1.5 rounded-full bg-accent-solid" />}
    </div>
  );
});
