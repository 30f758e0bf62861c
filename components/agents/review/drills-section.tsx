import { DrillRow } from "@/components/drills/drill-row";
import { Details } from "@/components/ui/details";
import { plural } from "@/components/ui/format";
import type { ReviewedDrills } from "@/lib/contracts/drills";
import { drillSummary } from "@/lib/policy/drills/patterns";
import { Quiet, Section } from "./section";

export function DrillsSection({ drills }: { drills: ReviewedDrills }) {
  const opened = drills.open.filter((drill) => drill.is_new);
  const others = drills.open.filter((drill) => !drill.is_new);
  const list = (label: string, items: typeof opened) => (
    <ul aria-label={label} className="mt-1 divide-y rounded-lg border">
      {items.map((drill) => (
        <DrillRow key={drill.id} drill={drill} />
      ))}
    </ul>
  );
  return (
    <Section title="Drills" tone="danger" badge={opened.length > 0 && `${opened.length} newly through`}>
      <Quiet>{drillSummary(drills)}</Quiet>
      {opened.length > 0 && list("Newly through", opened)}
      {others.length > 0 && (
        <Details
          className="text-muted"
          summary={`${plural(others.length, "drill gets", "drills get")} through${drills.live ? " the live version too" : ""}`}
        >
          {list("Through", others)}
        </Details>
      )}
    </Section>
  );
}
