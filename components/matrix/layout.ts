import { searchFor } from "@/components/ui/search";
import type { Matrix, MatrixAgent, MatrixCell, MatrixTool } from "@/lib/contracts/matrix";
import { own } from "@/lib/policy/json";

export const FILTERS = { q: "", agents: "", group: "", show: "" };

export const VIEWS = {
  "": "All tools",
  granted: "Granted",
  edited: "Unpublished edits",
  sensitive: "Sensitive",
  required: "Required",
  optional: "Optional",
  not_needed: "Not needed",
};

const CELL_VIEWS: Record<string, (cell: MatrixCell) => boolean> = {
  granted: ({ tiers }) => tiers.some((tier) => tier !== "deny"),
  edited: ({ edited }) => edited,
};

export interface ToolRow extends MatrixTool {
  /** Its place in each agent's `cells`. */
  index: number;
}

export type Row = { tool: ToolRow } | { tool?: undefined; group: string; members: ToolRow[] };

/** What the filters leave: agents as columns, and tools as rows under a row for their group. */
export interface Layout {
  rows: Row[];
  tools: ToolRow[];
  agents: MatrixAgent[];
  cellAt(tool: ToolRow, agent: MatrixAgent): MatrixCell;
}

const NOT_GRANTED: MatrixCell = { tiers: [], conditions: false, edited: false };

export function layOut(matrix: Matrix, { q, agents: agentQuery, group, show }: typeof FILTERS): Layout {
  const cellAt: Layout["cellAt"] = (tool, agent) => matrix.cells[agent.cells[tool.index] ?? -1] ?? NOT_GRANTED;
  const [findsTool, findsAgent] = [searchFor(q), searchFor(agentQuery)];
  const agents = matrix.agents.filter(({ name }) => findsAgent(name));

  const holds = own(CELL_VIEWS, show);
  // From the cells that agents have, which are few beside tools times agents.
  const withSuchCell = new Set(
    holds &&
      agents.flatMap(({ cells }) =>
        Object.keys(cells)
          .map(Number)
          .filter((index) => holds(matrix.cells[cells[index] ?? -1] ?? NOT_GRANTED)),
      ),
  );

  function isShown(tool: ToolRow): boolean {
    if (holds) return withSuchCell.has(tool.index);
    return show === "sensitive" ? tool.sensitive : show === "" || tool.triage === show;
  }
  const tools = matrix.tools
    .map((tool, index) => ({ ...tool, index }))
    .filter((tool) => findsTool(tool.name, tool.group) && (!group || tool.group === group) && isShown(tool));

  const rows: Row[] = [];
  let members: ToolRow[] = [];
  for (const tool of tools) {
    if (members[0]?.group !== tool.group) {
      members = [];
      rows.push({ group: tool.group, members });
    }
    members.push(tool);
    rows.push({ tool });
  }
  return { rows, tools, agents, cellAt };
}
