import { randomUUID } from "node:crypto";
import { beforeAll, expect, test } from "vitest";
import { refusalOf } from "@/tests/support/actors";
import { useApi } from "@/tests/support/api";
import { build } from "@/tests/support/built";
import { shopPolicy } from "@/tests/support/policies";
import { WHO_MAY } from "./who-may";

const api = useApi();
const keys = { stranger: undefined };
let operations;

/** These would start programs, so they are only tried as those who must be turned away. */
const STARTS_PROGRAMS = /^POST \/api\/v1\/samples/;

beforeAll(async () => {
  await build("package");
  await api.publish(shopPolicy("shop"));
  keys.runtime = (await api.runtimeKey(["shop"])).key;
  for (const role of ["admin", "author", "approver", "auditor"]) {
    const { client } = await api.person([role]);
    keys[role] = (await client("POST /api/v1/me/tokens", { body: { name: "Walk" } })).key;
  }
  const { paths } = await api.anonymous("GET /api/v1/openapi.json");
  operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      method: method.toUpperCase(),
      path,
      name: `${method.toUpperCase()} ${path}`,
    })),
  );
}, 180_000);

async function statusOf({ method, path, requestBody }, caller) {
  const response = await fetch(`${api.url}${path.replace(/\{\w+\}/g, randomUUID())}`, {
    method,
    headers: { "content-type": "application/json", ...(keys[caller] && { authorization: `Bearer ${keys[caller]}` }) },
    body: requestBody && "{",
  });
  await response.body?.cancel();
  return response.status;
}

test("the table has every route of the OpenAPI document", () => {
  expect(Object.keys(WHO_MAY).sort()).toEqual(operations.map(({ name }) => name).sort());
});

test("each route lets in just whom the table says", { timeout: 120_000 }, async () => {
  const wrong = [];
  for (const operation of operations) {
    for (const caller of Object.keys(keys)) {
      const may = WHO_MAY[operation.name]?.includes(caller);
      if (may && STARTS_PROGRAMS.test(operation.name)) continue;
      const status = await statusOf(operation, caller);
      const isRight = may ? ![401, 403, 500].includes(status) : status === (caller === "stranger" ? 401 : 403);
      if (!isRight) wrong.push(`${operation.name} as ${caller}: ${status}`);
    }
  }
  expect(wrong).toEqual([]);
});

test("another agent's key gets nothing for this agent", async () => {
  const { client } = await api.runtimeKey(["other"]);
  const call = { agent: "shop", tool: "get_order", args: { order: "A-1" }, request_id: "not theirs" };
  const question = {
    subject: { type: "agent", id: "shop" },
    action: { name: "get_order" },
    resource: { type: "call", id: "1" },
  };
  const refused = [
    client("POST /api/v1/decide", { body: call }),
    client("POST /api/v1/decide/batch", { body: { calls: [call] } }),
    client("POST /access/v1/evaluation", { body: question }),
    client("POST /api/v1/approvals/withdraw", { body: { agent: "shop", request_id: call.request_id } }),
    client("POST /api/v1/leases", {
      body: {
        agent: "shop",
        rule: "limits.calls_per_day",
        subject: "shop",
        holder: randomUUID(),
        spent: 9,
        keep: 0,
        need: 1,
        want: 1,
      },
    }),
  ];
  expect((await Promise.all(refused.map(refusalOf))).map(({ status }) => status)).toEqual(refused.map(() => 403));

  const { evaluations } = await client("POST /access/v1/evaluations", { body: { evaluations: [question] } });
  expect(evaluations).toMatchObject([{ decision: false, context: { error: { status: 403 } } }]);
  expect(JSON.parse((await client("GET /api/v1/bundle")).policies).agents).toEqual([]);
  const event = { seq: 1, type: "note", time: new Date().toISOString(), agent: "shop", request_id: call.request_id };
  expect(await client("POST /api/v1/events", { body: { stream: randomUUID(), events: [event] } })).toMatchObject({
    accepted: 0,
  });
  await client("PUT /api/v1/runtimes/{id}", {
    params: { id: "theirs" },
    body: { name: "Other", kind: "sdk", loaded: { shop: 1 } },
  });
  expect((await api.admin("GET /api/v1/runtimes")).items.map(({ loaded }) => loaded)).toEqual([{}]);
});
