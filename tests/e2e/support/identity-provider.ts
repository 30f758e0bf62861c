import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

/** A real OpenID provider on loopback. Whoever `signsIn` names passes its login and consent without a form. */
export async function startIdentityProvider(gatehouseUrl) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const scope = "openid email profile groups";
  const state = { signsIn: undefined };

  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: "gatehouse",
        client_secret: "client secret",
        redirect_uris: [`${gatehouseUrl}/api/auth/callback/oidc`],
      },
    ],
    claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_context, accountId) => ({ accountId, claims: () => state.signsIn }),
    ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
  });
  const answer = provider.callback();
  server.on("request", async (request, response) => {
    if (!request.url.startsWith("/interaction/")) return answer(request, response);
    const accountId = state.signsIn.sub;
    const grant = new provider.Grant({ accountId, clientId: "gatehouse" });
    grant.addOIDCScope(scope);
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });

  return Object.assign(state, {
    settings: {
      GATEHOUSE_OIDC_ISSUER: issuer,
      GATEHOUSE_OIDC_CLIENT_ID: "gatehouse",
      GATEHOUSE_OIDC_CLIENT_SECRET: "client secret",
      GATEHOUSE_OIDC_SCOPE: scope,
    },
    stop: () => server.close().closeAllConnections(),
  });
}
