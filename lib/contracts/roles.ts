export const ROLES = ["admin", "author", "approver", "auditor"] as const;
export type Role = (typeof ROLES)[number];

export const ROLE_DETAILS: Record<Role, { label: string; description: string }> = {
  admin: { label: "Admin", description: "Everything, including people, keys and settings." },
  author: { label: "Policy author", description: "Writes and publishes policies, and reads the log." },
  approver: { label: "Approver", description: "Answers approval requests." },
  auditor: { label: "Auditor", description: "Reads, exports and verifies the log. Changes nothing." },
};

/** The one role table, read by the server and the console. A runtime's key holds none of these. */
const ROLES_WITH = {
  "overview.read": ["admin", "author", "approver", "auditor"],
  "agents.read": ["admin", "author", "auditor"],
  "agents.write": ["admin", "author"],
  "approvals.read": ["admin", "approver"],
  "approvals.decide": ["admin", "approver"],
  "requests.read": ["admin", "author", "approver", "auditor"],
  "audit.read": ["admin", "author", "auditor"],
  "audit.export": ["admin", "auditor"],
  "monitoring.read": ["admin", "author", "approver", "auditor"],
  "breaker.tighten": ["admin", "author", "approver"],
  "breaker.restore": ["admin"],
  "keys.manage": ["admin"],
  "people.manage": ["admin"],
  "settings.manage": ["admin"],
} as const satisfies Record<string, readonly Role[]>;

export type Permission = keyof typeof ROLES_WITH;

export function rolesWith(permission: Permission): readonly Role[] {
  return ROLES_WITH[permission];
}

export function can(roles: readonly Role[], permission: Permission): boolean {
  return rolesWith(permission).some((role) => roles.includes(role));
}

/** An admin may do all that any other role may. */
export function holdsRole(roles: readonly Role[], role: Role): boolean {
  return roles.includes(role) || roles.includes("admin");
}
