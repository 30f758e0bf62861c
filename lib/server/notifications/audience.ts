import { can, type Role } from "@/lib/contracts/roles";
import type { Audience } from "./notify";

export interface Member {
  email: string;
  roles: string[];
  groups: string[];
}

export function isInAudience(person: Member, audience: Audience): boolean {
  const isPerson = (email: string) => email.trim().toLowerCase() === person.email.toLowerCase();
  if ("email" in audience) return person.roles.length > 0 && isPerson(audience.email);
  const { permission, groups = [], except = [] } = audience;
  return (
    can(person.roles as Role[], permission) &&
    groups.every((list) => list.length === 0 || list.some((group) => person.groups.includes(group))) &&
    !except.some(isPerson)
  );
}
