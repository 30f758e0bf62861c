import * as z from "zod";
import { ROLES, type Role } from "@/lib/contracts/roles";

export interface SingleSignOnSettings {
  groupsClaim: string;
  roles: { group: string; role: Role }[];
}

const rolesRule = `must be GROUP=ROLE pairs with commas between, where a role is one of ${ROLES.join(", ")}`;

/** A group's name may itself hold commas and equals signs, as an LDAP name does, so a pair ends at its role. */
const PAIR = new RegExp(String.raw`\s*(.+?)\s*=\s*(${ROLES.join("|")})\s*(?:,|$)`, "gy");

export const roleMapping = z
  .string()
  .refine((text) => text.replace(PAIR, "").trim() === "", rolesRule)
  .transform((text) => [...text.matchAll(PAIR)].map(([, group = "", role]) => ({ group, role: role as Role })));
