import type { AuthOptions } from "next-auth";
import CredentialsProvider from "next-auth/providers/credentials";
import { internalApi } from "@/app/internal-api";
import { SESSION_COOKIE, SESSION_SECONDS } from "@/lib/contracts/session";
import { singleSignOnProviders, startProviderSession } from "./single-sign-on";

/** Sessions live in the API. next-auth only carries a session's id, in an encrypted cookie. */
export function authOptions(): AuthOptions {
  const secure = process.env.NEXTAUTH_URL?.startsWith("https:") ?? false;
  return {
    session: { strategy: "jwt", maxAge: SESSION_SECONDS },
    cookies: {
      sessionToken: { name: SESSION_COOKIE, options: { httpOnly: true, sameSite: "lax", path: "/", secure } },
    },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    providers: [
      CredentialsProvider({
        credentials: { email: {}, password: {} },
        // When the API refuses, next-auth hands its message on to the form.
        async authorize(given, request) {
          const body = { email: given?.email ?? "", password: given?.password ?? "" };
          // Wrong passwords are counted by the client's address.
          const headers = { "x-forwarded-for": String(request.headers?.["x-forwarded-for"]) };
          const { sid } = await internalApi()("POST /api/v1/sessions", { body, headers });
          return { id: sid };
        },
      }),
      ...singleSignOnProviders(),
    ],
    callbacks: {
      signIn: ({ user, profile }) => !profile || startProviderSession(user, profile),
      jwt: ({ token, user }) => ({ sid: user ? user.id : token.sid }),
    },
    events: {
      async signOut({ token }) {
        await internalApi(String(token.sid))("DELETE /api/v1/sessions/current");
      },
    },
  };
}
