import { Field } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { Select } from "@/components/ui/input";

export function ExpiryField({ defaultDays }: { defaultDays?: number }) {
  return (
    <Field label="Expires">
      <Select name="expires_in_days" defaultValue={defaultDays ?? ""}>
        {[7, 30, 90, 365].map((days) => (
          <option key={days} value={days}>
            In {days} days
          </option>
        ))}
        <option value="">Never</option>
      </Select>
    </Field>
  );
}

export function chosenExpiry(values: FormData): number | undefined {
  return Number(textOf(values, "expires_in_days")) || undefined;
}
