import type { Role } from "@/lib/contracts/roles";

/** Where to go after signing in: back to `next` if that is a page of this console, else to where this person works. */
export function landingAddress(next: string | null, roles: readonly Role[], origin: string): string {
  const asked = next && URL.canParse(next, origin) ? new URL(next, origin) : undefined;
  if (asked?.href.startsWith(`${origin}/`)) return asked.href;
  return roles.includes("approver") && !roles.includes("admin") ? `${origin}/inbox` : `${origin}/`;
}
