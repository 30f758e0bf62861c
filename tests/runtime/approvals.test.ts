import { renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { ApprovalPendingError } from "@/lib/runtime";
import { refusalOf } from "@/tests/support/actors";
import { useApi } from "@/tests/support/api";
import { temporaryFolder } from "@/tests/support/temporary-folder";
import { arrange, EMAIL, SECRET, takes, until } from "./support";

const api = useApi();
const isDecide = ({ path }) => path === "/api/v1/decide";

test("an approved call runs once, after the approver could read its story, with its time-out still whole", async () => {
  const email = { input: takes({ to: {}, text: {} }), tier: "medium", timeout: "300ms" };
  const shop = await arrange(api, { tools: { send_email: email } });
  const { gatehouse, task } = await shop.start({ input: "Tell them" });
  task.plan([{ tool: "send_email" }]);
  const run = vi.fn(async () => "sent");
  const started = Date.now();
  const sending = task.perform("send_email", EMAIL, run, { currentText: "The last draft" });
  const request = await shop.pending();
  const shown = await api.admin("GET /api/v1/approvals/{id}/background", { params: { id: request.id } });
  expect(shown.current_text).toBe("The last draft");
  expect((await shop.events(task.requestId)).map(({ type }) => type)).toEqual(["input", "plan", "decision"]);
  await until(() => Date.now() - started > 400);
  expect(run).not.toHaveBeenCalled();
  await shop.answer(request, "approve");
  expect(await sending).toMatchObject({ result: "sent", approvalId: request.id, edited: false });
  expect(run).toHaveBeenCalledOnce();
  await gatehouse.close();
  const [, , ...rest] = await shop.events(task.requestId);
  expect(rest.map(({ type, outcome }) => outcome ?? type)).toEqual(["approval", "approval", "allow", "result"]);
  expect(new Set(rest.map((event) => `${event.call_id} ${event.approval_id}`)).size).toBe(1);
});

test("the approver sees the redacted call that would run, and the caller is told", async () => {
  const shop = await arrange(api);
  const { task } = await shop.start();
  const sending = task.perform("send_email", { ...EMAIL, text: `Use ${SECRET}` }, (args) => args);
  const request = await shop.pending();
  await shop.answer(request, "approve");
  expect(await sending).toMatchObject({ result: request.args, redacted: ["text"] });
});

test("a rejection carries its note, and closes the tool for the task", async () => {
  const shop = await arrange(api);
  const { task } = await shop.start();
  const run = vi.fn();
  const refused = refusalOf(task.call("refund", { amount: 100 }, run));
  await shop.answer(await shop.pending(), "reject", { justification: "Offer a voucher instead" });
  const withNote = { code: "rejected", reason: expect.stringContaining("Offer a voucher instead") };
  expect(await refused).toMatchObject(withNote);
  expect(await refusalOf(task.call("refund", { amount: 5 }, run))).toMatchObject(withNote);
  expect(run).not.toHaveBeenCalled();
});

test("waiting outlasts an outage and a lost answer, and never passes meanwhile", async () => {
  const shop = await arrange(api);
  const { task } = await shop.start();
  const run = vi.fn();
  const sending = task.call("send_email", EMAIL, run);
  const request = await shop.pending();
  shop.relay.cut();
  await shop.answer(request, "approve");
  let lost = 0;
  shop.relay.intercept = async (seen, forward) => {
    if (!isDecide(seen) || lost > 0) return;
    lost += (await forward()).body.includes('"allow"');
    expect(run).not.toHaveBeenCalled();
    return { status: 502, body: "Bad gateway" };
  };
  shop.relay.down = false;
  await sending;
  expect([lost, run.mock.calls.length]).toEqual([1, 1]);
});

test("giving up is recorded as a denial, and trying again finds the same request", async () => {
  const shop = await arrange(api);
  const { gatehouse, task } = await shop.start();
  const run = vi.fn();
  const bounded = await refusalOf(task.call("send_email", EMAIL, run, { wait: 100 }));
  const caller = new AbortController();
  const aborted = await refusalOf(
    task.call("send_email", EMAIL, run, { signal: caller.signal, onWaiting: () => caller.abort() }),
  );
  const closed = await refusalOf(task.call("send_email", EMAIL, run, { onWaiting: () => void gatehouse.close() }));
  await gatehouse.close();
  const { id } = await shop.pending();
  expect([bounded, aborted, closed].map(({ code, approvalId }) => [code, approvalId])).toEqual([
    ["pending", id],
    ["cancelled", id],
    ["cancelled", id],
  ]);
  expect((await shop.events(task.requestId)).filter(({ outcome }) => outcome === "deny")).toHaveLength(3);
  expect(run).not.toHaveBeenCalled();
});

test("a request that expires ends the wait, and opens no other", async () => {
  const shop = await arrange(api, { approvals: { expires_in: "1s" } });
  const { task } = await shop.start();
  expect(await refusalOf(task.call("send_email", EMAIL, vi.fn()))).toMatchObject({ code: "expired" });
  expect((await api.admin("GET /api/v1/approvals", { query: { agent: shop.agent } })).items).toHaveLength(1);
});

test("a handle resumes in another process, once", async () => {
  const shop = await arrange(api);
  const { gatehouse, task } = await shop.start({ user: "buyer", context: { tenant: "acme" } });
  const error = await refusalOf(task.call("send_email", EMAIL, vi.fn(), { wait: false }));
  expect(error).toBeInstanceOf(ApprovalPendingError);
  await shop.answer({ id: error.handle.approvalId }, "approve");
  const { lines, exited } = await shop.program(
    `const gatehouse = await connect();
     await gatehouse.resume(JSON.parse(process.env.HANDLE), (args) => console.log(args.text));`,
    { HANDLE: JSON.stringify(error.handle) },
  );
  expect([await exited, lines]).toEqual([0, [EMAIL.text]]);
  const run = vi.fn();
  expect(await refusalOf(gatehouse.resume(error.handle, run, { wait: false }))).toMatchObject({ code: "pending" });
  expect(run).not.toHaveBeenCalled();
});

test("a link that is swapped while the approver thinks is judged again", async () => {
  const workspace = temporaryFolder();
  writeFileSync(join(workspace, "report.txt"), "");
  const tools = { read: { input: takes({ path: { type: "string" } }), kinds: { path: "read" }, tier: "medium" } };
  const shop = await arrange(api, { workspace, tools, read: { low: ["**"] } });
  const { task } = await shop.start();
  const refused = refusalOf(task.call("read", { path: "report.txt" }, vi.fn()));
  const request = await shop.pending();
  symlinkSync(".env", join(workspace, "link"));
  renameSync(join(workspace, "link"), join(workspace, "report.txt"));
  await shop.answer(request, "approve");
  expect((await refused).reason).toContain(".env");
});

test("cancelling a task ends its wait, stops its running tool and withdraws its request", async () => {
  const shop = await arrange(api);
  const { task } = await shop.start();
  let running;
  const hanging = refusalOf(
    task.call("get_order", { order: "A1" }, (_, { signal }) => new Promise(() => (running = signal))),
  );
  const waiting = refusalOf(task.call("send_email", EMAIL, vi.fn()));
  await shop.pending();
  await task.cancel();
  expect([(await waiting).code, (await hanging).name, running.aborted]).toEqual(["cancelled", "AbortError", true]);
  expect(await shop.pendingNow()).toEqual([]);
  expect(await refusalOf(task.call("refund", { amount: 5 }, vi.fn()))).toMatchObject({ code: "cancelled" });
});

test("an edit that this runtime would deny or redact, or an allow with no approval, does not run", async () => {
  const shop = await arrange(api);
  const { task } = await shop.start();
  const run = vi.fn();
  const edit = (approved_args) => ({ outcome: "deny", tier: "deny", reason: "Edited.", approved_args });
  for (const [answer, reason] of [
    [edit({ ...EMAIL, bcc: "everyone" }), /bcc/],
    [edit({ ...EMAIL, text: SECRET }), /filter would change/],
    [{ outcome: "allow", tier: "low", reason: "Fine." }, /without naming an approval/],
  ]) {
    shop.relay.intercept = (seen) => (isDecide(seen) ? { status: 200, body: JSON.stringify(answer) } : undefined);
    expect((await refusalOf(task.call("send_email", EMAIL, run))).reason).toMatch(reason);
  }
  expect(run).not.toHaveBeenCalled();
});

test.each([80, 20])("a call that the approver narrows to %i runs as edited, and the caller is told", async (amount) => {
  const shop = await arrange(api);
  const { task } = await shop.start();
  const run = vi.fn((args) => args.amount);
  const refunding = task.perform("refund", { amount: 400 }, run);
  const request = await shop.pending();
  await shop.answer(request, "approve", { args: { amount } });
  expect(await refunding).toMatchObject({ result: amount, args: { amount }, edited: true, approvalId: request.id });
  expect(run).toHaveBeenCalledOnce();
});

test("an approver can invite another try", async () => {
  const shop = await arrange(api);
  const { task } = await shop.start();
  const refused = refusalOf(task.call("refund", { amount: 100 }, vi.fn()));
  await shop.answer(await shop.pending(), "reject", { justification: "Try a smaller amount", allow_retry: true });
  expect(await refused).toMatchObject({ code: "rejected" });
  expect(await task.call("refund", { amount: 5 }, () => "ran")).toBe("ran");
});
