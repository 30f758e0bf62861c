import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { diffPolicies } from "@/lib/policy/diff";
import { openReviews } from "@/lib/server/reviews/open-reviews";
import { arrange, SECRET, until } from "@/tests/runtime/support";
import { useNotifications } from "@/tests/server/notifications/support";
import { refusalOf } from "@/tests/support/actors";
import { newRequestId } from "@/tests/support/api";

const { api, hook } = useNotifications();

const list = async (query) => (await api.admin("GET /api/v1/reviews", { query })).items;
const reviewOf = (request_id) => until(async () => (await list({ request_id }))[0]);
const read = ({ id }, client = api.admin) => client("GET /api/v1/reviews/{id}", { params: { id } });
const decide = ({ id }, body, client = api.admin) =>
  client("POST /api/v1/reviews/{id}/decision", { params: { id }, body });
const wrote = (path, write_id) => ({
  type: "artifact",
  text: path,
  detail: { write_id, change: "created", diff: "@@ -0,0 +1 @@\n+x" },
});

/** A task as a program in another language reports it. */
async function report({ client, agent }, events, shared = {}) {
  const common = {
    agent,
    request_id: newRequestId(),
    task_id: randomUUID(),
    time: new Date().toISOString(),
    ...shared,
  };
  const numbered = events.map((event, index) => ({ ...common, ...event, seq: index + 1 }));
  const receipt = await client("POST /api/v1/events", { body: { stream: randomUUID(), events: numbered } });
  expect(receipt.rejected).toEqual([]);
  return common.request_id;
}

test("a task type that requires review ends as review_required, is accepted once, and is reviewed again if it goes on", async () => {
  const world = await arrange(api, { tasks: { report: { review: "required" }, chat: {} } });
  const gatehouse = await world.open();
  const chat = gatehouse.task({ agent: world.agent, type: "chat" });
  expect(await chat.finish({ output: "Hello" })).toEqual({ output: "Hello" });
  const task = gatehouse.task({ agent: world.agent, type: "report", input: "Sum up\0 the week" });
  task.artifact({ name: "week.md", content: `All is well. ${SECRET}` });
  task.artifact({ name: "long.md", content: "word ".repeat(20_000) });
  await task.call("wipe", {}, () => {}).catch(() => {});
  expect(await task.finish({ output: "Done", review: false })).toEqual({ output: "Done", status: "review_required" });
  await gatehouse.flush();

  const review = await read(await reviewOf(task.requestId));
  expect(review).toMatchObject({
    status: "pending",
    input: "Sum up\0 the week",
    output: "Done",
    artifacts: [
      { name: "week.md", is_masked: true, is_cut: false },
      { name: "long.md", is_cut: true },
    ],
    denied: [{ tool: "wipe" }],
  });
  expect(JSON.stringify(review)).not.toContain(SECRET);
  expect(await list({ agent: world.agent })).toHaveLength(1);

  const race = await Promise.allSettled([1, 2].map(() => decide(review, { decision: "accept", note: "Reads well" })));
  expect(race.map(({ value, reason }) => value?.status ?? reason.code).sort()).toEqual(["accepted", "conflict"]);
  const events = (await world.events(task.requestId)).filter(({ type }) => type === "review" || type === "output");
  expect(events.map(({ status }) => status)).toEqual(["review_required", "requested", "accepted"]);
  expect(events[2]).toMatchObject({ text: "Reads well", actor: expect.stringContaining("@") });

  await gatehouse.restore(task.save()).finish({ output: "And one more thing" });
  await until(async () => (await read(review)).status === "pending");
  expect((await read(review)).output).toBe("And one more thing");
});

test("a program that reports its own events can't leave the review out, and a repeat opens no second one", async () => {
  const all = await arrange(api, { review: "required" });
  const typed = await arrange(api, { tasks: { report: { review: "required" } } });
  const done = { type: "output", status: "ok" };
  await report(all, [{ type: "output", status: "cancelled" }]);
  await report(typed, [{ type: "input" }, done]);
  const expected = [
    await report(all, [done, done]),
    await report(all, [wrote("/a", "w1"), { type: "output", status: "cancelled" }]),
    await report(typed, [{ type: "input", detail: { task_type: "report" } }, done]),
  ];
  await reviewOf(expected[2]);
  await api.services.db.reviewCursor.deleteMany();
  await openReviews(api.services);

  const opened = [...(await list({ agent: all.agent })), ...(await list({ agent: typed.agent }))];
  expect(opened.map(({ request_id }) => request_id).sort()).toEqual(expected.toSorted());
  const first = await api.admin("GET /api/v1/reviews", { query: { agent: all.agent, limit: 1 } });
  const rest = await list({ agent: all.agent, after: first.next });
  expect([...first.items, ...rest].map(({ id }) => id)).toEqual(opened.slice(0, 2).map(({ id }) => id));
});

test("only an approver in the policy's groups decides, and a rejection needs a note", async () => {
  const world = await arrange(api, { review: "required", approvals: { tenants: { acme: ["acme-desk"] } } });
  const request_id = await report(world, [wrote("/a", "w1"), { type: "output" }], { tenant: "acme" });
  const review = await read(await reviewOf(request_id));
  const [auditor, member] = await Promise.all([
    api.person(["auditor"]),
    api.person(["approver"], { groups: ["acme-desk"] }),
  ]);

  expect(review.cannot_decide).toContain("acme-desk");
  for (const client of [api.admin, auditor.client, world.client]) {
    expect((await refusalOf(decide(review, { decision: "accept" }, client))).status).toBe(403);
    const body = { event_id: review.artifacts[0].event_id, note: "No" };
    const asking = client("POST /api/v1/requests/{request_id}/rollbacks", { params: { request_id }, body });
    expect((await refusalOf(asking)).status).toBe(403);
  }
  const unexplained = await refusalOf(decide(review, { decision: "reject", note: "  " }, member.client));
  expect(unexplained.code).toBe("justification_required");
  const rejected = await decide(review, { decision: "reject", note: `Holds ${SECRET}` }, member.client);
  expect(rejected).toMatchObject({ status: "rejected", rollback: "asked", decided_by: member.email });
  expect(rejected.note).not.toContain(SECRET);
});

test("a rollback is asked, then refused or done, only as the agent's own runtime says", async () => {
  const [world, other] = [await arrange(api, { review: "required" }), await arrange(api)];
  const request_id = await report(world, [wrote("/a", "w1"), wrote("/a", "w2"), { type: "output" }]);
  // Another agent, and another task of this one, use the same request.
  await report(other, [wrote("/b", "w3"), { type: "note", role: "rollback", detail: { write_id: "w1" } }], {
    request_id,
  });
  await report(world, [wrote("/c", "w4")], { request_id });
  const review = await reviewOf(request_id);
  const waiting = (client, query) => client("GET /api/v1/rollbacks", { query });
  const settle = ({ id }, body, client = world.client) =>
    client("POST /api/v1/rollbacks/{id}/outcome", { params: { id }, body });

  const woken = waiting(world.client, { seen: (await waiting(world.client, {})).digest, wait: 20 });
  await decide(review, { decision: "reject", note: "Wrong project" });
  const { items } = await woken;
  expect(items.map(({ write_id }) => write_id)).toEqual(["w2", "w1"]);
  expect((await waiting(other.client, {})).items).toEqual([]);
  expect((await refusalOf(settle(items[0], { status: "done" }, other.client))).status).toBe(403);

  await settle(items[0], { status: "done" });
  await settle(items[0], { status: "refused", reason: "Too late" });
  expect((await read(review)).rollback).toBe("asked");
  await settle(items[1], { status: "refused", reason: "It has changed\0 since." });
  const refused = await read(review);
  expect(refused.rollback).toBe("refused");
  expect(refused.artifacts.map(({ rollback }) => rollback.reason ?? rollback.status)).toEqual([
    "It has changed\0 since.",
    "done",
  ]);

  const ask = ({ event_id }) =>
    api.admin("POST /api/v1/requests/{request_id}/rollbacks", {
      params: { request_id },
      body: { event_id, note: "Again" },
    });
  expect((await refusalOf(ask(refused.artifacts[1]))).status).toBe(404);
  expect((await ask(refused.artifacts[0])).status).toBe("asked");
  await settle(items[1], { status: "done" });
  expect((await list({ request_id }))[0].rollback).toBe("done");
  const logged = (await world.events(request_id)).filter(({ type }) => type === "review").map(({ status }) => status);
  expect(logged.join(" ").replaceAll("rollback_", "")).toBe("requested rejected asked asked done refused asked done");
});

test("reviewers are told by name only, and less often in a flood", async () => {
  await hook("slack");
  const world = await arrange(api, { review: "required" });
  const requests = [];
  for (let count = 0; count < 6; count++)
    requests.push(await report(world, [{ type: "output", text: "Private words" }]));
  const [first] = await Promise.all(requests.map(reviewOf));
  const told = async () =>
    (await api.services.sql("SELECT notice FROM notification_deliveries"))
      .map(({ notice }) => JSON.parse(notice))
      .filter(({ title }) => title.includes(world.agent));
  await until(async () => (await told()).length >= 4);
  const notices = await told();
  expect(notices.map(({ kind }) => kind)).toEqual(Array(4).fill("artifact.review"));
  expect(notices.map(({ path }) => path)).toEqual(expect.arrayContaining([`/reviews/${first.id}`, "/reviews"]));
  expect(JSON.stringify(notices)).not.toContain("Private words");
});

test("dropping a review widens a policy, and adding one narrows it", () => {
  const plain = { agent: "a", tasks: { "weekly.scan": {} } };
  for (const reviewed of [
    { ...plain, review: "required" },
    { agent: "a", tasks: { "weekly.scan": { review: "required" } } },
  ]) {
    expect(diffPolicies(plain, reviewed).map(({ direction }) => direction)).toEqual(["narrower"]);
    expect(diffPolicies(reviewed, plain).map(({ direction }) => direction)).toEqual(["wider"]);
  }
});
