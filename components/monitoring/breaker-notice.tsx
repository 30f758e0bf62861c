import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { plural } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import { describeScope, LEVEL_EFFECTS, monitoringPath } from "@/lib/contracts/controls";
import { useRestrictions } from "./queries";

/** Shows while any agent is restricted. A stopped task is no news. */
export function BreakerNotice() {
  const [gravest, ...others] = useRestrictions().data?.items.filter(({ scope }) => !scope.request_id) ?? [];
  if (!gravest) return null;
  const { scope, level, environment } = gravest;
  return (
    <Callout
      tone={level === 1 ? "warning" : "severe"}
      title={<VisibleText text={`Level ${level} for ${describeScope(scope)}: ${LEVEL_EFFECTS[level]}`} />}
      action={
        <ButtonLink href={monitoringPath(environment)} size="sm" className="max-md:w-full">
          Open monitoring
        </ButtonLink>
      }
    >
      {others.length > 0 && `And ${plural(others.length, "more restriction")}.`}
    </Callout>
  );
}
