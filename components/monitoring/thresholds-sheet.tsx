import { useRouter } from "next/navigation";
import { useState } from "react";
import { studioPath } from "@/components/agents/paths";
import { fieldErrors } from "@/components/api/field-errors";
import { useCan } from "@/components/api/viewer";
import { ErrorCallout } from "@/components/ui/callout";
import { Switch } from "@/components/ui/checkbox";
import { DialogActions, Sheet } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { formatCompact, formatDateTime, formatNumber, plural } from "@/components/ui/format";
import { Input } from "@/components/ui/input";
import type { BreakerPreview } from "@/lib/contracts/dashboards";
import type { BreakerSettings } from "@/lib/policy/schema/breaker";
import { usePreview, useSaveBreaker } from "./queries";

const FIELDS: Record<keyof BreakerSettings, string> = {
  tolerance: "Times its normal peak",
  calls_per_minute: "Calls a minute",
  sensitive_per_minute: "Sensitive calls a minute",
  denials_per_minute: "Denials a minute",
  rejections_per_minute: "Rejections a minute",
  errors_per_minute: "Errors a minute",
  filter_hits_per_minute: "Filter hits a minute",
  tokens_per_minute: "Tokens a minute",
  escalate_after: "Next level after",
  recover_after: "Level 1 recovers after",
};
const DEFAULTS: Record<string, string> = { tolerance: "2", escalate_after: "30s", recover_after: "5m" };

type SheetProps = { environment: string; agent: string; live: BreakerSettings | "off"; onClose: () => void };

export function ThresholdsSheet({ environment, agent, live, onClose }: SheetProps) {
  const router = useRouter();
  const [isOn, setOn] = useState(live !== "off");
  const [settings, setSettings] = useState<BreakerSettings>(live === "off" ? {} : live);
  const preview = usePreview({ environment, agent, breaker: settings });
  const save = useSaveBreaker(environment, agent);
  const canSave = useCan("agents.write");
  const { fields, rest } = fieldErrors(preview.error, ...Object.keys(FIELDS).map((key) => `breaker.${key}`));

  function placeholderOf(key: string) {
    const now = preview.data?.thresholds.find(({ signal }) => `${signal}_per_minute` === key);
    return now
      ? `${(now.per_minute < 100_000 ? formatNumber : formatCompact)(now.per_minute)}${now.trips ? " now" : ", alert only"}`
      : DEFAULTS[key];
  }

  function review() {
    if (!canSave || (isOn && preview.error)) return;
    const onSuccess = () => router.push(studioPath(agent, { env: environment, review: "draft" }));
    save.mutate(isOn ? settings : "off", { onSuccess });
  }

  return (
    <Sheet
      open
      onOpenChange={onClose}
      title="Breaker thresholds"
      description="An empty field follows the baseline. Thresholds are part of the policy, and take effect when it is published."
      onSubmit={review}
      footer={canSave && <DialogActions submit="Review and publish" pending={save.isPending} />}
    >
      <div className="flex flex-col gap-4">
        <Switch label="Trip by itself" checked={isOn} onChange={({ target }) => setOn(target.checked)} />
        <div className="grid grid-cols-2 items-start gap-3">
          {Object.entries(FIELDS).map(([key, label]) => {
            const isNumber = !key.endsWith("_after");
            return (
              <Field key={key} label={label} error={fields[`breaker.${key}`]}>
                <Input
                  {...(isNumber && { type: "number", step: "any" })}
                  disabled={!isOn}
                  placeholder={placeholderOf(key)}
                  defaultValue={Reflect.get(settings, key)}
                  onChange={({ target: { value } }) =>
                    setSettings({ ...settings, [key]: value === "" ? undefined : isNumber ? Number(value) : value })
                  }
                />
              </Field>
            );
          })}
        </div>
        <ErrorCallout error={rest ?? save.error} />
        {isOn && preview.data && <Preview preview={preview.data} />}
      </div>
    </Sheet>
  );
}

function Preview({ preview: { days, total, episodes } }: { preview: BreakerPreview }) {
  return (
    <section aria-label="Preview" className="rounded-lg bg-subtle p-3">
      <p role="status" className="font-medium">
        In the last {days} days it would {total === 0 ? "never have acted" : `have acted ${plural(total, "time")}`}.
      </p>
      <ul>
        {episodes.map(({ from, level, text }) => (
          <li key={from} className="mt-2">
            <p className="text-muted text-xs">
              {formatDateTime(from)} · {level === 0 ? "An alert" : `Level ${level}`}
            </p>
            {text}
          </li>
        ))}
      </ul>
    </section>
  );
}
