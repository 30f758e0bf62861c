import type { Place } from "@/components/agents/place";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import type { FilterHit } from "@/lib/contracts/filters";
import { useFilterEdit } from "./queries";
import { filterWords } from "./words";

const CONDITIONS = ["tool", "path", "after", "matches"] as const;

export function ExceptionDialog({ place, hit, onClose }: { place: Place; hit: FilterHit; onClose: () => void }) {
  const edit = useFilterEdit(place);
  const wordsBefore = /(?:[^\s[\]]+\s+)?[^\s[\]]+(?=\s*‹)/.exec(hit.context)?.[0];

  // The controls' names have a prefix, as one named "matches" would hide the form's own method.
  function add(values: FormData) {
    const given = (names: readonly string[]) =>
      names.map((name) => [name, textOf(values, `exception.${name}`).trim()]).filter(([, text]) => text);
    if (given(CONDITIONS).length === 0) throw new Error("Fill in at least one condition.");
    const value = { filter: hit.filter, ...Object.fromEntries(given([...CONDITIONS, "note"])) };
    return edit.mutateAsync({ op: "append", path: ["filters", hit.direction, "exceptions"], value });
  }

  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      title={`An exception for ${filterWords(hit.filter).toLowerCase()}`}
      description="A find passes only when all that you fill in holds. You review the change before it is live."
      confirmLabel="Add to the draft"
      onConfirm={add}
    >
      <div className="flex flex-col gap-4">
        <Field label="Tool">
          <Input name="exception.tool" defaultValue={hit.tool ?? ""} />
        </Field>
        <Field label="Field" hint="Such as items.sku.">
          <Input name="exception.path" defaultValue={hit.path.replace(/\.\d+(?=\.|$)/g, "")} />
        </Field>
        <Field label="Directly after these words">
          <Input name="exception.after" defaultValue={wordsBefore} />
        </Field>
        <Field label="Matches this pattern" hint="The whole find, such as .*@example\.com.">
          <Input name="exception.matches" className="font-mono" />
        </Field>
        <Field label="Why it is a false alarm">
          <Input name="exception.note" />
        </Field>
      </div>
    </ConfirmDialog>
  );
}
