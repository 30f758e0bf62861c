import type { Role } from "@/lib/contracts/roles";

export interface PersonPrincipal {
  kind: "person";
  id: string;
  email: string;
  /** The identity provider's issuer and subject. */
  identity: string | null;
  name: string;
  roles: Role[];
  groups: string[];
  /** Present when they signed in, absent with a personal token. */
  sessionHash?: string;
  /** When their personal token runs out. */
  tokenExpiresAt?: Date | null;
}

export interface RuntimePrincipal {
  kind: "runtime";
  id: string;
  name: string;
  tokenHash: string;
  environment: string;
  agents: ReadonlySet<string>;
  expiresAt: Date | null;
}

export type Principal = PersonPrincipal | RuntimePrincipal;
