import { Badge } from "@/components/ui/badge";
import { Checkbox } from "@/components/ui/checkbox";
import { Field, FieldGroup } from "@/components/ui/field";
import { textOf } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import type { Person } from "@/lib/contracts/access";
import { ROLE_DETAILS, ROLES, type Role } from "@/lib/contracts/roles";

type Grants = Pick<Person, "roles" | "groups">;

export function RoleFields({ initial, errors }: { initial: Grants; errors: Partial<Record<keyof Grants, string>> }) {
  return (
    <>
      <RoleChoices among={ROLES} initial={initial.roles} error={errors.roles} />
      <Field
        label="Approver groups"
        hint="Optional, separated by commas. A policy can ask for a group by name."
        error={errors.groups}
      >
        <Input
          name="groups"
          defaultValue={initial.groups.join(", ")}
          placeholder="finance, on-call"
          autoCapitalize="none"
        />
      </Field>
    </>
  );
}

export function RoleChoices({ among, initial, error }: { among: readonly Role[]; initial: Role[]; error?: string }) {
  return (
    <FieldGroup label="Roles" error={error}>
      <div className="flex flex-col md:gap-2.5">
        {among.map((role) => (
          <Checkbox
            key={role}
            name="roles"
            value={role}
            defaultChecked={initial.includes(role)}
            label={ROLE_DETAILS[role].label}
            hint={ROLE_DETAILS[role].description}
            className="max-md:py-1.5"
          />
        ))}
      </div>
    </FieldGroup>
  );
}

export function chosenRoles(values: FormData): Role[] {
  return ROLES.filter((role) => values.getAll("roles").includes(role));
}

export function chosenGrants(values: FormData): Grants {
  const groups = textOf(values, "groups")
    .split(/[,，、]/)
    .map((group) => group.trim());
  return {
    roles: chosenRoles(values),
    groups: [...new Set(groups.filter(Boolean))],
  };
}

export function RoleBadges({ roles }: { roles: Role[] }) {
  return (
    <span className="flex flex-wrap gap-1">
      {roles.map((role) => (
        <Badge key={role} tone={role === "admin" ? "accent" : "neutral"}>
          {ROLE_DETAILS[role].label}
        </Badge>
      ))}
    </span>
  );
}
