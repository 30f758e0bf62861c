import type { ReactNode } from "react";
import { objectIn } from "@/components/policy-forms/controls/values";
import { Callout } from "@/components/ui/callout";
import type { JsonObject } from "@/lib/policy/json";
import { tablesUsedBy } from "@/lib/policy/lint/missing-tables";

type TableNoticeProps = { tool: string; entry: JsonObject; tables: string[]; agent: ReactNode };

/** A cell's tier is not the whole answer for a tool that names files, commands or hosts. */
export function TableNotice({ tool, entry, tables, agent }: TableNoticeProps) {
  const used = tablesUsedBy(tool, objectIn(entry.kinds));
  const missing = used.filter(({ table }) => !tables.includes(table));
  const list = (some: typeof used) => some.map(({ words }) => words).join(" and ");
  if (used.length === 0) return null;
  if (missing.length === 0)
    return (
      <Callout>
        A call must also pass the list of {list(used)} on the page of {agent}.
      </Callout>
    );
  return (
    <Callout tone="warning">
      {agent} has no list of {list(missing)}, so a call that names one is denied. Add them on its page.
    </Callout>
  );
}
