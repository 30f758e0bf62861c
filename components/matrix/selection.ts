import type { Layout } from "./layout";

/** Row -1 is the agents' header, and column -1 the tools'. */
export interface Position {
  row: number;
  column: number;
}

/** These tools for these agents. Where only one of the two is chosen, the other is all that are shown. */
export interface Selection {
  tools: ReadonlySet<string>;
  agents: ReadonlySet<string>;
}

export const NOTHING: Selection = { tools: new Set(), agents: new Set() };

export function everything({ tools }: Layout): Selection {
  return { ...NOTHING, tools: new Set(tools.map(({ name }) => name)) };
}

export function isSelected({ tools, agents }: Selection, tool: string, agent: string): boolean {
  if (tools.size + agents.size === 0) return false;
  return (tools.size === 0 || tools.has(tool)) && (agents.size === 0 || agents.has(agent));
}

/** Only what is shown: a filter never leaves a hidden cell to be edited. */
export function selectedIn({ tools, agents }: Layout, selection: Selection) {
  if (selection.tools.size + selection.agents.size === 0) return { tools: [], agents: [] };
  return {
    tools: tools.filter(({ name }) => selection.tools.size === 0 || selection.tools.has(name)),
    agents: agents.filter(({ name }) => selection.agents.size === 0 || selection.agents.has(name)),
  };
}

export function rectangle({ rows, agents }: Layout, from: Position, to: Position): Selection {
  const between = <Item>(items: Item[], a: number, b: number) =>
    items.slice(Math.max(0, Math.min(a, b)), Math.max(a, b) + 1);
  const tools = between(rows, from.row, to.row).flatMap(({ tool }) => tool?.name ?? []);
  if (tools.length === 0 && Math.max(from.row, to.row) >= 0) return NOTHING;
  return { tools: new Set(tools), agents: new Set(between(agents, from.column, to.column).map(({ name }) => name)) };
}

function toggled(set: ReadonlySet<string>, names: string[]): Set<string> {
  if (!names.every((name) => set.has(name))) return new Set([...set, ...names]);
  return new Set([...set].filter((name) => !names.includes(name)));
}

/** What pressing a header does: an agent's, a tool's, a group's, or the corner. */
export function withHeaderToggled(layout: Layout, selection: Selection, { row, column }: Position): Selection {
  const agent = layout.agents[column];
  const line = layout.rows[row];
  if (!line && agent) return { ...selection, agents: toggled(selection.agents, [agent.name]) };
  const tools = line ? (line.tool ? [line.tool] : line.members) : layout.tools;
  const names = tools.map(({ name }) => name);
  return { ...selection, tools: toggled(selection.tools, names) };
}

/** Where a key moves to, or undefined for a key that doesn't move. */
export function moved(layout: Layout, { row, column }: Position, key: string, far: boolean, page: number) {
  const [down, right] = [layout.rows.length, layout.agents.length];
  const steps: Record<string, [number, number]> = {
    ArrowUp: [far ? -down : -1, 0],
    ArrowDown: [far ? down : 1, 0],
    ArrowLeft: [0, far ? -right : -1],
    ArrowRight: [0, far ? right : 1],
    PageUp: [-page, 0],
    PageDown: [page, 0],
    Home: [far ? 1 - row : 0, -column],
    End: [far ? down : 0, right],
  };
  const step = steps[key];
  return step && within(layout, { row: row + step[0], column: column + step[1] });
}

export function within({ rows, agents }: Layout, { row, column }: Position): Position {
  const clamp = (index: number, count: number) => Math.max(-1, Math.min(index, count - 1));
  return { row: clamp(row, rows.length), column: clamp(column, agents.length) };
}
