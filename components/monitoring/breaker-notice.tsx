import { isSamePlace, type Place } from "@/components/agents/place";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { plural } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import { describeScope, LEVEL_EFFECTS, monitoringPath } from "@/lib/contracts/controls";
import type { RestrictionSummary } from "@/lib/contracts/monitoring";
import { useRestrictions } from "./queries";

/** Shows while any agent is restricted, or this one. A stopped task is no news. */
export function BreakerNotice({ place }: { place?: Place }) {
  const isRelevant = ({ scope, environment }: RestrictionSummary) =>
    !scope.request_id &&
    (!place ||
      isSamePlace(place, { agent: scope.agent ?? place.agent, environment: environment ?? place.environment }));
  const [gravest, ...others] = useRestrictions().data?.items.filter(isRelevant) ?? [];
  if (!gravest) return null;
  const { scope, level, environment } = gravest;
  return (
    <Callout
      tone={level === 1 ? "warning" : "severe"}
      title={<VisibleText text={`Level ${level} for ${describeScope(scope)}: ${LEVEL_EFFECTS[level]}`} />}
      action={
        <ButtonLink href={monitoringPath(environment, place?.agent)} size="sm">
          Open monitoring
        </ButtonLink>
      }
    >
      {others.length > 0 && `And ${plural(others.length, "more restriction")}.`}
    </Callout>
  );
}
