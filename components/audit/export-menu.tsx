import { Download } from "lucide-react";
import { api } from "@/components/api/client";
import { useCan } from "@/components/api/viewer";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import type { EventFilter } from "@/lib/contracts/audit-review";

const FORMATS = { jsonl: "JSON Lines, to verify", csv: "CSV, for a spreadsheet" };

export function ExportMenu({ filter }: { filter: EventFilter }) {
  if (!useCan("audit.export")) return null;
  return (
    <Menu
      trigger={
        <Button>
          <Download />
          Export
        </Button>
      }
    >
      {Object.entries(FORMATS).map(([format, label]) => (
        <MenuItem key={format} asChild>
          <a href={api.url("GET /api/v1/audit/export", { query: { ...filter, format } })} download>
            {label}
          </a>
        </MenuItem>
      ))}
    </Menu>
  );
}
