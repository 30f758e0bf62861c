import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import tls from "node:tls";
import { expect, onTestFinished, test, vi } from "vitest";
import { compilePolicy } from "@/lib/runtime";
import { objectionTo } from "@/lib/runtime/guards/hosts";
import { useApi } from "@/tests/support/api";
import { temporaryFolder } from "@/tests/support/temporary-folder";
import { arrangeProject, denials, startSite } from "./support";

const api = useApi();
const { connect } = tls;
const TOKEN = "plain-looking-value";

function redirectOrEcho(request, response) {
  const location = new URL(request.url, "http://site").searchParams.get("to");
  if (location) response.writeHead(302, { location: location.replace("TOKEN", TOKEN) }).end();
  else response.end(request.url === "/large" ? "word ".repeat(10_000) : `You sent ${request.headers.authorization}`);
}

async function arrangeSites(more = {}) {
  const [home, other, ungranted] = await Promise.all([1, 2, 3].map(() => startSite(redirectOrEcho)));
  const policy = {
    hosts: { low: [home.host, other.host, `localhost:${other.port}`] },
    credentials: [{ host: home.host, env: "SITE_TOKEN" }],
    tools: { http_request: { tier: "low", max_output: "10KB" } },
    ...more,
  };
  const scene = await arrangeProject(api, policy, { env: { SITE_TOKEN: TOKEN } });
  return { ...scene, home, other, ungranted, get: (url, rest = {}) => scene.tools.http_request.call({ url, ...rest }) };
}

test.each([{}, { filters: { in: { modes: { secret: "observe" } } } }])(
  "a credential goes to its own host alone, and neither the model nor the log sees it (%j)",
  async (more) => {
    const { get, home, other, timeline } = await arrangeSites(more);
    const { body } = await get(home.url);
    expect(home.seen[0].headers.authorization).toBe(`Bearer ${TOKEN}`);
    expect(body).toMatch(/^You sent/);
    expect(body).not.toContain(TOKEN);

    const moved = await get(`${home.url}/?to=${other.url}`, { headers: { "x-own": "1" } });
    expect(moved).toMatchObject({ status: 200, url: `${other.url}/`, body: "You sent undefined" });
    expect(other.seen[0].headers["x-own"]).toBeUndefined();
    await expect(get(`${home.url}/?to=${other.url}/TOKEN`)).rejects.toThrow("The redirect holds a credential.");
    expect(other.seen).toHaveLength(1);
    expect(JSON.stringify(await timeline())).not.toContain(TOKEN);
  },
);

test("each redirect is judged and logged, and a response is capped", async () => {
  const { get, other, ungranted, timeline } = await arrangeSites();
  await expect(get(`${other.url}/?to=${ungranted.url}`)).rejects.toMatchObject({ code: "denied" });
  await expect(get(other.url, { headers: { Host: "elsewhere.example" } })).rejects.toThrow(/Host can't be set/);
  expect(ungranted.seen).toEqual([]);
  expect(await get(`http://localhost:${other.port}/large`)).toMatchObject({ status: 200, truncated: true });

  const events = await timeline();
  expect(denials(events)[0]).toContain(ungranted.host);
  expect(events.filter(({ role }) => role === "connection")).toHaveLength(2);
});

test("over https, the certificate is checked against the name and not the address", async () => {
  const folder = temporaryFolder();
  const words =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=localhost";
  execFileSync("openssl", words.split(" "), { cwd: folder, stdio: "ignore" });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(folder, name)));
  const server = createServer({ key, cert }, (_request, response) => response.end("secure")).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const host = `localhost:${server.address().port}`;
  const { tools } = await arrangeProject(api, { hosts: { low: [host] } });
  const get = () => tools.http_request.call({ url: `https://${host}/` });
  await expect(get()).rejects.toThrow(/self.signed/);

  const trusting = vi.spyOn(tls, "connect").mockImplementation((options) => connect({ ...options, ca: cert }));
  onTestFinished(() => trusting.mockRestore());
  expect(await get()).toMatchObject({ status: 200, body: "secure" });
});

test.each([
  ["api.example", "203.0.113.5", true],
  ["api.example", "203.0.113.9", false],
  ["api.example", "10.0.0.7", true],
  ["api.example", "10.0.0.8", false],
  ["api.example", "127.0.0.1", false],
  ["api.example", "169.254.169.254", false],
  ["api.example", "::ffff:192.168.0.1", false],
  ["api.example", "fe80::1%eth0", false],
  ["localhost", "::1", true],
  ["localhost", "10.0.0.8", false],
])("%s at %s may be reached: %s", (host, address, isAllowed) => {
  const { layers } = compilePolicy({
    agent: "a",
    hosts: { low: ["*", "localhost", "10.0.0.7"], deny: ["203.0.113.9"] },
  });
  expect(objectionTo(layers, new URL(`https://${host}/`), address, "low") === undefined).toBe(isAllowed);
});
