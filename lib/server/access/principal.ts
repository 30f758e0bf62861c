import type { Role } from "@/lib/contracts/roles";

export interface PersonPrincipal {
  kind: "person";
  id: string;
  email: string;
  name: string;
  roles: Role[];
  groups: string[];
  /** Present when they signed in, absent with a personal token. */
  sessionHash?: string;
}

export interface RuntimePrincipal {
  kind: "runtime";
  id: string;
  name: string;
  tokenHash: string;
  environment: string;
  agents: ReadonlySet<string>;
}

export type Principal = PersonPrincipal | RuntimePrincipal;
