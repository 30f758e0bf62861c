import { useState } from "react";
import { useCan } from "@/components/api/viewer";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/checkbox";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { plural } from "@/components/ui/format";
import { Textarea } from "@/components/ui/input";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { toast } from "@/components/ui/toast";
import { useFirstFew } from "@/components/ui/use-first-few";
import { VisibleText } from "@/components/ui/visible-text";
import { describeScope, LEVEL_EFFECTS } from "@/lib/contracts/controls";
import type { RestrictionSummary } from "@/lib/contracts/monitoring";
import { LevelBadge } from "./level-badge";
import { useRestrictions, useSetLevel } from "./queries";

const SHOWN_AT_FIRST = 3;
const MOST_NAMED = 3;

/** Those of every environment, so that no choice of filter hides one. */
export function Restrictions({ agent }: { agent?: string }) {
  const [lifting, setLifting] = useState<RestrictionSummary>();
  const canRestore = useCan("breaker.restore");
  const query = useRestrictions();
  const inForce = query.data?.items.filter(({ scope }) => !agent || (scope.agent ?? agent) === agent) ?? [];
  const [shown, more] = useFirstFew(inForce, SHOWN_AT_FIRST, 50);
  return (
    <>
      <QueryState query={query} loading={<span />}>
        {() =>
          shown.length > 0 && (
            <Card role="region" aria-label="Restrictions in force">
              <CardHeader title="Restrictions in force" />
              <ul className="divide-y">
                {shown.map((restriction) => (
                  <li key={restriction.id} className="flex flex-wrap items-start gap-x-4 gap-y-2 px-4 py-3">
                    <Summary restriction={restriction} />
                    {canRestore && (
                      <Button size="sm" className="max-md:w-full" onClick={() => setLifting(restriction)}>
                        Restore
                      </Button>
                    )}
                  </li>
                ))}
              </ul>
              {more}
            </Card>
          )
        }
      </QueryState>
      {lifting && <RestoreDialog restriction={lifting} onClose={() => setLifting(undefined)} />}
    </>
  );
}

function Summary({ restriction }: { restriction: RestrictionSummary }) {
  const { scope, level, reason, actor, environment, changed_at, applied, not_applied: behind } = restriction;
  const [namesAll, setNamesAll] = useState(false);
  return (
    <div className="wrap-anywhere flex min-w-0 flex-1 basis-64 flex-col gap-1">
      <p className="font-medium">
        <LevelBadge level={level} /> <VisibleText text={`${describeScope(scope)}: ${LEVEL_EFFECTS[level]}`} />
      </p>
      <p>
        <VisibleText text={reason} />
      </p>
      <p className="text-muted text-xs">
        {actor ?? "Automatic"} · {environment ?? "all environments"} · <RelativeTime time={changed_at} />
        {applied + behind.length > 0 && ` · Applied by ${applied} of ${plural(applied + behind.length, "runtime")}`}
        {level === 1 && !actor && " · Recovers by itself after a quiet spell"}
      </p>
      {behind.length > 0 && (
        <ul className="text-medium text-xs">
          {(namesAll ? behind : behind.slice(0, MOST_NAMED)).map(({ id, name, last_seen_at }) => (
            <li key={id}>
              Not applied by <VisibleText text={name} />, last seen <RelativeTime time={last_seen_at} />
            </li>
          ))}
          {!namesAll && behind.length > MOST_NAMED && (
            <li>
              <button type="button" className="link touch-target" onClick={() => setNamesAll(true)}>
                {plural(behind.length - MOST_NAMED, "more runtime")}
              </button>
            </li>
          )}
        </ul>
      )}
    </div>
  );
}

function RestoreDialog({ restriction, onClose }: { restriction: RestrictionSummary; onClose: () => void }) {
  const { environment, scope, level, alert_id } = restriction;
  const setLevel = useSetLevel();
  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      title={<VisibleText text={`Restore ${describeScope(scope)}?`} />}
      description="If the same behaviour goes on, the breaker trips again."
      confirmLabel="Restore"
      onConfirm={async (values) => {
        const expected = values.has("expected") || undefined;
        await setLevel.mutateAsync({ environment, scope, level: 0, reason: textOf(values, "reason"), expected });
        toast.success("Restored.");
      }}
    >
      <Field label="Reason" hint="It goes into the audit log.">
        <Textarea name="reason" required={level >= 2} maxLength={1000} />
      </Field>
      {alert_id && <ExpectedCheckbox />}
    </ConfirmDialog>
  );
}

export function ExpectedCheckbox() {
  return (
    <Checkbox
      name="expected"
      className="mt-3"
      label="This activity was normal"
      hint="The baseline will learn from it."
    />
  );
}
