import * as z from "zod";
import { ROLES, type Role } from "@/lib/contracts/roles";

export interface SingleSignOnSettings {
  groupsClaim: string;
  roles: { group: string; role: Role }[];
}

const rolesRule = `must be GROUP=ROLE pairs with commas between, where a role is one of ${ROLES.join(", ")}`;

/** A group's name may itself hold commas and equals signs, as an LDAP name does, so a pair ends at its role. */
const PAIR = new RegExp(String.raw`\s*(.+?)\s*=\s*(${ROLES.join("|")})\s*(?:,|$)`, "gy");

const needed = z.string("is needed with GATEHOUSE_OIDC_ISSUER");

/** The issuer, client and scope are only checked here: next-auth reads them itself. */
export const singleSignOnVariables = z
  .object({
    GATEHOUSE_OIDC_ISSUER: z.url({ protocol: /^https?$/, error: "must be the provider's address" }),
    GATEHOUSE_OIDC_CLIENT_ID: needed,
    GATEHOUSE_OIDC_CLIENT_SECRET: needed,
    GATEHOUSE_OIDC_ROLES: needed.refine((text) => text.replace(PAIR, "").trim() === "", rolesRule),
    GATEHOUSE_OIDC_GROUPS_CLAIM: z.string().default("groups"),
  })
  .transform(
    (given): SingleSignOnSettings => ({
      groupsClaim: given.GATEHOUSE_OIDC_GROUPS_CLAIM,
      roles: [...given.GATEHOUSE_OIDC_ROLES.matchAll(PAIR)].map(([, group = "", role]) => ({
        group,
        role: role as Role,
      })),
    }),
  );
