import { stringify } from "csv-stringify/sync";
import { compareNames } from "@/lib/contracts/compare-names";
import type { Matrix, MatrixCell, MatrixTool } from "@/lib/contracts/matrix";
import { type GrantSummary, tierRange } from "@/lib/policy/grants";
import { own } from "@/lib/policy/json";
import { BUILT_IN_TOOLS } from "@/lib/policy/tools/built-in";
import { streamAnswer } from "@/lib/server/audit/stream-answer";
import type { Handler } from "@/lib/server/platform/http/route";
import { takingTurns } from "@/lib/server/platform/turns";
import type { Services } from "@/lib/server/services";
import { WITHOUT_DEFINITIONS } from "./definitions";
import { type AgentOutline, outlinesIn } from "./outlines";

const BUILT_IN = "Built in";
/** The other built-in tools get a row once an agent lists them. */
const ALWAYS_SHOWN = ["run_command", "read_file", "write_file", "list_files", "http_request"];

export async function readMatrix(services: Services, environment: string): Promise<Matrix> {
  const outlines = await outlinesIn(services, environment);
  const tools = await toolRows(services, outlines);
  const rowOf = new Map(tools.map(({ name }, row) => [name, row]));
  const cells: MatrixCell[] = [];
  const indexes = new Map<string, number>();
  const indexOf = ({ tiers = [], conditions = false }: Partial<GrantSummary>, edited: boolean) => {
    const key = `${tiers} ${conditions} ${edited}`;
    const index = indexes.get(key) ?? cells.push({ tiers, conditions, edited }) - 1;
    indexes.set(key, index);
    return index;
  };

  const agents: Matrix["agents"] = [];
  const pause = takingTurns();
  for (const { agent, live, draft } of outlines) {
    const shown = draft.tools ?? live?.tools;
    const column: Record<number, number> = {};
    for (const name of new Set([...(shown?.keys() ?? []), ...(live?.tools?.keys() ?? [])])) {
      const held = shown?.get(name);
      column[rowOf.get(name) ?? -1] = indexOf(held ?? {}, held?.digest !== live?.tools?.get(name)?.digest);
    }
    const { revision } = draft;
    agents.push({ name: agent, revision, changed: draft !== live, readable: draft.tools !== undefined, cells: column });
    await pause();
  }
  return { tools, cells, agents };
}

async function toolRows({ db }: Services, outlines: AgentOutline[]): Promise<MatrixTool[]> {
  const rows = new Map<string, MatrixTool>();
  const plainRow = (name: string, group?: string | null): MatrixTool => {
    const fallback = own(BUILT_IN_TOOLS, name) ? BUILT_IN : /^([^/]+)\//.exec(name)?.[1];
    const shown = group ?? fallback ?? "Other";
    return { name, group: shown, sensitive: false, triage: null, waiting: false, grantable: true };
  };
  for (const name of ALWAYS_SHOWN) rows.set(name, plainRow(name));
  for (const { live, draft } of outlines) {
    for (const [name, { group, sensitive = false }] of [...(draft.tools ?? []), ...(live?.tools ?? [])]) {
      if (!rows.has(name)) rows.set(name, { ...plainRow(name, group), sensitive });
    }
  }
  for (const row of await db.catalogueTool.findMany({ omit: WITHOUT_DEFINITIONS })) {
    const { name, group, sensitive, triage } = row;
    const waiting = row.pendingDigest !== null;
    const inUse = rows.get(name);
    // Until a person accepts it, a report says nothing about a tool that is in use.
    if (row.acceptedDigest) rows.set(name, { ...plainRow(name, group), sensitive, triage, waiting });
    else if (inUse) rows.set(name, { ...inUse, waiting });
    else if (waiting) rows.set(name, { ...plainRow(name, group), sensitive, triage, waiting, grantable: false });
  }
  const order = (a: string, b: string) => compareNames(a, b) || Number(a > b) - Number(a < b);
  // One coding agent brings dozens of built-in tools, which would push everyone else's off the first screen.
  const rank = ({ group }: MatrixTool) => Number(group === BUILT_IN);
  return [...rows.values()].sort((a, b) => rank(a) - rank(b) || order(a.group, b.group) || order(a.name, b.name));
}

export const exportMatrix: Handler<"GET /api/v1/matrix/export"> = async (
  services,
  { query: { environment, of }, http },
) => {
  const outlines = await outlinesIn(services, environment);
  const columns = outlines.flatMap(({ agent, live, draft }) => {
    const tools = (of === "drafts" ? draft.tools : undefined) ?? live?.tools;
    return tools ? { agent, tools } : [];
  });
  const rows = await toolRows(services, outlines);

  async function* lines() {
    const options = { quoted: true, escape_formulas: true, record_delimiter: "windows" };
    yield stringify([["Tool", "Group", "Sensitive", "Triage", ...columns.map(({ agent }) => agent)]], {
      ...options,
      bom: true,
    });
    const pause = takingTurns();
    for (const { name, group, sensitive, triage } of rows) {
      // The cells are our own few words, and there can be millions of them.
      const cells = columns.map(({ tools }) => {
        const held = tools.get(name);
        return held ? `,"${tierRange(held)}${held.conditions ? " with conditions" : ""}"` : ',"Not granted"';
      });
      const labels = stringify([[name, group, sensitive ? "yes" : "no", triage ?? ""]], { ...options, eof: false });
      yield `${labels}${cells.join("")}\r\n`;
      await pause();
    }
  }
  const headers = {
    "content-type": "text/csv; charset=utf-8",
    "content-disposition": `attachment; filename="matrix-${environment}-${of}.csv"`,
  };
  return streamAnswer(services, http, headers, lines());
};
