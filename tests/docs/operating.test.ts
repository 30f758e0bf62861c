import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { expect, onTestFinished, test, vi } from "vitest";
import { whyUnreachable } from "@/lib/server/notifications/senders/reach";
import { notificationVariables } from "@/lib/server/notifications/settings";
import { newRequestId, SECRET, useApi } from "@/tests/support/api";
import { build } from "@/tests/support/built";
import { cleanEnvironment } from "@/tests/support/server-process";
import { commandsOf, filledIn } from "./manual";
import { openTerminal } from "./terminal";

const api = useApi();
const settings = commandsOf("setting").join("\n");

test("a backup is taken and restored, and a forgotten password is replaced there", async () => {
  await build("server");
  const { email } = await api.person(["admin"], { email: "admin@example.com" });
  const { GATEHOUSE_POSTGRES_BIN } = cleanEnvironment();
  const { home, type } = await openTerminal({ GATEHOUSE_SECRET: SECRET, GATEHOUSE_POSTGRES_BIN });
  const values = { "/backups": join(home, "backups"), "/srv": join(home, "srv") };
  const [recover, backup, restore, ...more] = commandsOf("server").map((line) => filledIn(line, values));
  expect(more).toEqual([]);
  const env = { DATABASE_URL: api.database.url, GATEHOUSE_DATA: join(home, "data") };

  const [, token] = /#([\w-]+)/.exec((await type(recover, { env })).stdout);
  const password = "a new long password";
  await api.anonymous("POST /api/v1/invitations/accept", { body: { token, password } });
  expect(await api.anonymous("POST /api/v1/sessions", { body: { email, password } })).toHaveProperty("sid");

  await type(backup, { env });
  expect(readdirSync(join(home, "backups/monday"))).toEqual(["database.dump"]);
  await type(restore);
  expect(readdirSync(join(home, "srv/restored"))).toContain("postgres");
});

test("the two variables point OpenTelemetry's exporter at the log", async () => {
  const { key } = await api.runtimeKey(["support"]);
  const variables = parseEnv(filledIn(settings, { "https://gatehouse.example.com": api.url, RUNTIME_KEY: key }));
  expect(variables.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT).toBe(`${api.url}/v1/traces`);
  for (const [name, value] of Object.entries(variables)) if (name.startsWith("OTEL_")) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const provider = new BasicTracerProvider({ spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())] });
  const request_id = newRequestId();
  provider.getTracer("example").startSpan("lookup", { attributes: { request_id } }).end();
  await provider.shutdown();
  const { events } = await api.admin("GET /api/v1/requests/{request_id}", { params: { request_id } });
  expect(events).toMatchObject([{ type: "span", agent: "support" }]);
});

test("the list of private addresses admits those, and no neighbour", () => {
  const { GATEHOUSE_NOTIFY_PRIVATE_ADDRESSES: allowed } = notificationVariables.parse(parseEnv(settings));
  const addresses = ["10.0.4.7", "10.0.4.8", "192.168.20.9", "192.168.21.9"];
  expect(addresses.filter((address) => !whyUnreachable(address, "http:", allowed))).toEqual([
    "10.0.4.7",
    "192.168.20.9",
  ]);
});
