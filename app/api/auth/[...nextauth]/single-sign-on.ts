import type { Profile, User } from "next-auth";
import { encode } from "next-auth/jwt";
import type { OAuthConfig } from "next-auth/providers/oauth";
import { internalApi } from "@/app/internal-api";
import { ApiError } from "@/lib/client";
import { ASSERTION_SALT } from "@/lib/contracts/session";

const ASSERTION_SECONDS = 30;

const setting = (name: string) => process.env[`GATEHOUSE_OIDC_${name}`]?.trim() || undefined;

export function singleSignOnProviders(): OAuthConfig<Profile>[] {
  const issuer = setting("ISSUER");
  if (!issuer) return [];
  const provider: OAuthConfig<Profile> = {
    id: "oidc",
    name: "Single sign-on",
    type: "oauth",
    wellKnown: `${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`,
    clientId: setting("CLIENT_ID"),
    clientSecret: setting("CLIENT_SECRET"),
    authorization: { params: { scope: setting("SCOPE") ?? "openid email profile" } },
    idToken: true,
    checks: ["pkce", "state", "nonce"],
    userinfo: {
      // Providers differ in which of the two holds the email and the groups.
      async request({ client, tokens }) {
        const signed = tokens as Exclude<Parameters<typeof client.userinfo>[0], string>;
        const asked = client.issuer.metadata.userinfo_endpoint ? await client.userinfo(signed) : {};
        return { ...asked, ...signed.claims() };
      },
    },
    profile: ({ sub = "" }) => ({ id: sub }),
  };
  return [provider];
}

/** Hands the provider's claims to the API, which decides. A refusal is the address of the page that explains it. */
export async function startProviderSession(user: User, claims: Profile): Promise<true | string> {
  const secret = String(process.env.NEXTAUTH_SECRET);
  const assertion = await encode({ token: { claims }, secret, salt: ASSERTION_SALT, maxAge: ASSERTION_SECONDS });
  try {
    // next-auth passes this same object on to the callback that fills the cookie.
    user.id = (await internalApi()("POST /api/v1/sessions/single-sign-on", { body: { assertion } })).sid;
    return true;
  } catch (error) {
    return `${process.env.NEXTAUTH_URL}/sign-in?error=${error instanceof ApiError ? error.code : "internal"}`;
  }
}
