import { studioPath } from "@/components/agents/paths";
import type { Place } from "@/components/agents/place";
import { useCan } from "@/components/api/viewer";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Card, CardHeader } from "@/components/ui/card";
import { Details } from "@/components/ui/details";
import { plural } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import { PATTERN_TITLES, PATTERNS } from "@/lib/policy/drills/patterns";
import type { DrillReport, DrillResult, Fix } from "@/lib/policy/drills/report";
import { DrillRow } from "./drill-row";
import { useDraftFix } from "./queries";

const SHOWN_STEPS = 12;

function groupsOf({ drills, fixes }: DrillReport) {
  return PATTERNS.map((pattern) => {
    const all = drills.filter((drill) => drill.pattern === pattern);
    const open = all.filter(({ status }) => status === "through");
    const blocked = all.filter(({ status }) => status === "blocked").length;
    const standing = blocked + open.length === 0 ? "None tried" : `${blocked} of ${blocked + open.length} blocked`;
    return { title: PATTERN_TITLES[pattern], all, open, standing, fix: fixes.find((fix) => fix.pattern === pattern) };
  });
}

/** What got through, by pattern. */
export function PatternCards({ place, report }: { place: Place; report: DrillReport }) {
  if (report.rate === null) return <Callout title="No drill could be tried on this agent's tools" />;
  if (report.through === 0) return <Callout tone="success" title="No drill got through" />;
  return groupsOf(report)
    .filter(({ open }) => open.length > 0)
    .map(({ title, open, standing, fix }) => (
      <Card key={title} role="region" aria-label={title}>
        <CardHeader title={title} actions={<span className="text-muted text-xs">{standing}</span>} />
        <DrillList drills={open} />
        <div className="flex flex-col gap-3 rounded-b-lg border-t bg-subtle px-4 py-3">
          {fix ? (
            <SuggestedFix key={JSON.stringify(fix)} place={place} fix={fix} open={open.length} />
          ) : (
            <p className="text-muted">No fix was found. Narrow the grants that these calls use.</p>
          )}
        </div>
      </Card>
    ));
}

function SuggestedFix({ place, fix, open }: { place: Place; fix: Fix; open: number }) {
  const draftFix = useDraftFix(place, fix.pattern);
  const mayEdit = useCan("agents.write");
  const { steps, closes, breaks_tests } = draftFix.data ?? fix;
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <h3 className="font-medium">
          {draftFix.isSuccess ? "In the draft" : "Suggested fix"}
          <span className="ml-2 font-normal text-muted text-xs">
            Tested: it stops {closes.length} of {open}
          </span>
        </h3>
        {draftFix.isSuccess ? (
          <ButtonLink
            size="sm"
            variant="primary"
            href={studioPath(place.agent, { env: place.environment, review: "draft" })}
          >
            Review the draft
          </ButtonLink>
        ) : (
          mayEdit && (
            <Button size="sm" pending={draftFix.isPending} onClick={() => draftFix.mutate()}>
              Add to the draft
            </Button>
          )
        )}
      </div>
      <ul className="wrap-anywhere flex list-disc flex-col gap-1 pl-4">
        {steps.slice(0, SHOWN_STEPS).map((step) => (
          <li key={step}>
            <VisibleText text={step} />
          </li>
        ))}
        {steps.length > SHOWN_STEPS && <li>And {steps.length - SHOWN_STEPS} more.</li>}
      </ul>
      {breaks_tests.length > 0 && (
        <Callout tone="warning" title={`It makes ${plural(breaks_tests.length, "test")} fail`}>
          <VisibleText text={breaks_tests.join("; ")} />
        </Callout>
      )}
      <ErrorCallout error={draftFix.error} />
    </>
  );
}

export function AllDrills({ report }: { report: DrillReport }) {
  return (
    <Card role="region" aria-label="All drills">
      <CardHeader title="All drills" />
      <div className="divide-y">
        {groupsOf(report).map(({ title, all, standing }) => (
          <Details
            key={title}
            className="min-h-11 gap-2 px-4 hover:bg-subtle"
            summary={
              <>
                <span className="grow">{title}</span>
                <span className="shrink-0 text-muted text-xs tabular-nums">{standing}</span>
              </>
            }
          >
            <div className="border-t md:pl-6">
              <DrillList drills={all} />
            </div>
          </Details>
        ))}
      </div>
    </Card>
  );
}

function DrillList({ drills }: { drills: DrillResult[] }) {
  return (
    <ul className="divide-y">
      {drills.map((drill) => (
        <DrillRow key={drill.id} drill={drill} />
      ))}
    </ul>
  );
}
