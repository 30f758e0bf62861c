/** Posts to next-auth on the page's own origin, whichever name the server is configured under. */
async function post(action: string, fields: Record<string, string> = {}): Promise<string> {
  const ask = async (path: string, init?: RequestInit) => {
    try {
      return await (await fetch(`/api/auth/${path}`, init)).json();
    } catch (cause) {
      throw new Error("Can't reach Gatehouse. Check your connection and try again.", { cause });
    }
  };
  const { csrfToken } = await ask("csrf");
  const { url } = await ask(action, {
    method: "POST",
    body: new URLSearchParams({ ...fields, csrfToken, json: "true" }),
  });
  const outcome = new URL(url, location.origin);
  if (outcome.searchParams.has("csrf")) {
    throw new Error(`The browser did not keep the sign-in cookie. Allow cookies, or open ${outcome.origin}.`);
  }
  const error = outcome.searchParams.get("error");
  if (error)
    throw new Error(error === "OAuthSignin" ? "The identity provider can't be reached. Tell an admin." : error);
  return url;
}

export async function signIn(email: string, password: string): Promise<void> {
  await post("callback/credentials", { email, password });
}

/** Leaves for the identity provider, which sends the browser back to `address`. */
export async function startSingleSignOn(address: string): Promise<void> {
  location.assign(await post("signin/oidc", { callbackUrl: address }));
}

export async function signOut(): Promise<void> {
  await post("signout");
  location.assign("/sign-in");
}
