/** Posts to next-auth on the page's own origin, whichever name the server is configured under. */
async function post(action: string, fields: Record<string, string> = {}): Promise<void> {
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
  if (error) throw new Error(error);
}

export function signIn(email: string, password: string): Promise<void> {
  return post("callback/credentials", { email, password });
}

export async function signOut(): Promise<void> {
  await post("signout");
  location.assign("/sign-in");
}
