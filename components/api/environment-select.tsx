import type { ComponentProps } from "react";
import { Select } from "@/components/ui/input";
import { useEnvironments } from "./environments";

/** A `value` that is no known environment is listed too, so that the box always says what the page shows. */
export function EnvironmentSelect(props: ComponentProps<typeof Select> & { value?: string }) {
  const names = new Set([...useEnvironments(), props.value ?? "production"]);
  return (
    <Select name="environment" aria-label="Environment" {...props}>
      {[...names].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </Select>
  );
}
