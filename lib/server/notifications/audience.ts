import { can, type Role } from "@/lib/contracts/roles";
import { isNamed, type Nameable } from "@/lib/server/access/is-named";
import type { Audience } from "./notify";

export interface Member extends Nameable {
  roles: string[];
  groups: string[];
}

export function isInAudience(person: Member, audience: Audience): boolean {
  const isPerson = (name: string) => isNamed(person, name);
  if ("email" in audience) return person.roles.length > 0 && isPerson(audience.email);
  const { permission, groups = [], except = [] } = audience;
  return (
    can(person.roles as Role[], permission) &&
    groups.every((list) => list.length === 0 || list.some((group) => person.groups.includes(group))) &&
    !except.some(isPerson)
  );
}
